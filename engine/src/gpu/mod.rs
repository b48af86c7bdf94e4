//! The device, uploads to it, and pictures read back from it.

pub(crate) mod binding;
mod upload;

use std::panic::AssertUnwindSafe;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use fogline_map::error::Error;

pub use upload::Uploader;
pub(crate) use upload::{DataTexture, GrowingBuffer};

/// An adapter and its device. Clones share them.
///
/// wgpu's variables choose the adapter: `WGPU_BACKEND` (`vulkan`, `metal`, `dx12`, `gl`) and `WGPU_POWER_PREF`.
#[derive(Clone)]
#[non_exhaustive]
pub struct Gpu {
    /// The adapter in use.
    pub adapter: wgpu::Adapter,
    /// Its device.
    pub device: wgpu::Device,
    /// The device's queue.
    pub queue: wgpu::Queue,
    /// `None` for someone else's device, whose faults go to its own handlers.
    own: Option<Arc<Own>>,
}

struct Own {
    instance: wgpu::Instance,
    faults: Arc<Faults>,
}

#[derive(Default)]
struct Faults {
    first: Mutex<Option<String>>,
    is_lost: AtomicBool,
}

impl Gpu {
    /// Opens an adapter with no window, with its real limits.
    pub fn headless() -> Result<Self, Error> {
        Self::headless_with(|_| {})
    }

    /// As [`headless`](Self::headless), with lower limits, to see how a game does on a smaller adapter.
    pub fn headless_with(lower: impl FnOnce(&mut wgpu::Limits)) -> Result<Self, Error> {
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        // A browser answers later, and this cannot wait for it.
        descriptor.backends.remove(wgpu::Backends::BROWSER_WEBGPU);
        pollster::block_on(Self::open(&instance(descriptor), None, lower))
    }

    /// A device on wgpu's `noop` backend. It draws nothing, so what a frame costs on it is the engine's and wgpu's own.
    pub fn noop() -> Result<Self, Error> {
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        descriptor.backends = wgpu::Backends::NOOP;
        descriptor.backend_options.noop = wgpu::NoopBackendOptions {
            limits: Some(wgpu::Limits::default()),
            features: Some(wgpu::Features::empty()),
            ..wgpu::NoopBackendOptions::enabled()
        };
        descriptor.flags.remove(wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL);
        pollster::block_on(Self::open(&wgpu::Instance::new(descriptor), None, |_| {}))
    }

    /// A device that you have opened, to draw with a [`Renderer`](crate::Renderer) in a loop of your own. WebGL2's
    /// limits will do, and `TIMESTAMP_QUERY` gives the profiler the GPU's times. Its faults stay yours to handle.
    pub fn shared(adapter: &wgpu::Adapter, device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Self, Error> {
        Ok(Self { adapter: adapter.clone(), device: device.clone(), queue: queue.clone(), own: None })
    }

    pub(crate) fn is_lost(&self) -> bool {
        self.own.as_ref().is_some_and(|own| own.faults.is_lost.load(Ordering::Relaxed))
    }

    /// Another device in place of this one, if it has been lost.
    pub(crate) fn replacement(&self) -> Result<Option<Self>, Error> {
        let own = self.own.as_ref().filter(|_| self.is_lost() && !self.is_webgpu());
        let as_before =
            |limits: &mut wgpu::Limits| *limits = limits.clone().or_worse_values_from(&self.device.limits());
        own.map(|own| pollster::block_on(Self::open(&own.instance, None, as_before))).transpose()
    }

    pub(crate) async fn open(
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface<'_>>,
        lower: impl FnOnce(&mut wgpu::Limits),
    ) -> Result<Self, Error> {
        let adapter = instance
            .request_adapter(&wgpu::RequestAdapterOptions {
                power_preference: wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance),
                compatible_surface: surface,
                ..Default::default()
            })
            .await
            .map_err(|error| Error::NoAdapter(error.to_string()))?;
        let mut limits = adapter.limits();
        lower(&mut limits);
        let (device, queue) = adapter
            .request_device(&wgpu::DeviceDescriptor {
                label: Some("fogline"),
                required_features: adapter.features() & wgpu::Features::TIMESTAMP_QUERY,
                required_limits: limits,
                ..Default::default()
            })
            .await
            .map_err(|error| Error::Gpu(error.to_string()))?;

        // wgpu panics by default. A game needs the chance to save.
        let faults = Arc::<Faults>::default();
        let (for_errors, for_loss) = (faults.clone(), faults.clone());
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            for_errors.first.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert_with(|| error.to_string());
        }));
        device.set_device_lost_callback(move |_, _| for_loss.is_lost.store(true, Ordering::Relaxed));
        Ok(Self { adapter, device, queue, own: Some(Own { instance: instance.clone(), faults }.into()) })
    }

    /// The adapter's name, kind and backend, to put beside any figure measured on it.
    pub fn describe(&self) -> String {
        let info = self.adapter.get_info();
        let kind = if self.is_software() { ", software" } else { "" };
        // Browsers may keep the name to themselves.
        let name = if info.name.is_empty() { "An unnamed adapter" } else { &info.name };
        format!("{name} ({:?}{kind})", info.backend)
    }

    /// Whether it is a browser's WebGPU, which answers only after the frame.
    pub(crate) fn is_webgpu(&self) -> bool {
        crate::web::IN_BROWSER && self.adapter.get_info().backend == wgpu::Backend::BrowserWebGpu
    }

    /// Whether it draws on the CPU. The `noop` backend stands in for a GPU.
    fn is_software(&self) -> bool {
        let info = self.adapter.get_info();
        info.device_type == wgpu::DeviceType::Cpu && info.backend != wgpu::Backend::Noop
    }

    /// Blocks until all submitted work is done.
    pub fn wait(&self) -> Result<(), Error> {
        let waited = self.poll(wgpu::PollType::wait_indefinitely());
        self.check().and(waited)
    }

    /// wgpu panics if this is where a device turns out to be lost.
    pub(crate) fn poll(&self, how: wgpu::PollType) -> Result<(), Error> {
        let polled = std::panic::catch_unwind(AssertUnwindSafe(|| self.device.poll(how))).or(Err(Error::DeviceLost))?;
        polled.map(drop).map_err(|error| Error::Gpu(error.to_string()))
    }

    /// The first fault since the last check.
    pub(crate) fn check(&self) -> Result<(), Error> {
        let Some(Own { faults, .. }) = self.own.as_deref() else { return Ok(()) };
        let fault = faults.first.lock().unwrap_or_else(PoisonError::into_inner).take();
        // A loss is told only once the queue is empty, and what fails until then is not the cause.
        _ = self.poll(if fault.is_some() { wgpu::PollType::wait_indefinitely() } else { wgpu::PollType::Poll });
        if self.is_lost() { Err(Error::DeviceLost) } else { fault.map(Error::Gpu).map_or(Ok(()), Err) }
    }

    pub(crate) fn max_texture_side(&self) -> u32 {
        self.device.limits().max_texture_dimension_2d
    }

    /// Says why `what`, of this size, cannot be a texture.
    pub(crate) fn check_texture_size(&self, what: &str, size: glam::UVec2) -> Result<(), String> {
        let (glam::UVec2 { x, y }, limit) = (size, self.max_texture_side());
        if size.min_element() == 0 || size.max_element() > limit {
            return Err(format!("{what} of {x}×{y} pixels is outside this adapter's 1 to {limit} a side"));
        }
        Ok(())
    }

    pub(crate) fn buffer(&self, label: &str, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    /// A texture that can be sampled, written and copied. The third of `size` counts array layers.
    pub(crate) fn texture(
        &self,
        label: &str,
        format: wgpu::TextureFormat,
        size: glam::UVec3,
        levels: u32,
    ) -> wgpu::Texture {
        use wgpu::TextureUsages as Usage;
        self.device.create_texture(&texture_descriptor(
            label,
            format,
            size,
            levels,
            Usage::TEXTURE_BINDING | Usage::COPY_DST,
        ))
    }

    pub(crate) fn encoder(&self, label: &str) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some(label) })
    }

    pub(crate) fn submit(&self, label: &str, record: impl FnOnce(&mut wgpu::CommandEncoder)) {
        let mut encoder = self.encoder(label);
        record(&mut encoder);
        self.queue.submit([encoder.finish()]);
    }
}

pub(crate) fn instance(mut descriptor: wgpu::InstanceDescriptor) -> wgpu::Instance {
    // The engine draws nothing indirectly, and this check compiles shaders at start-up.
    descriptor.flags.remove(wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL);
    wgpu::Instance::new(descriptor.with_env())
}

pub(crate) fn view_of(texture: &wgpu::Texture, label: &str) -> wgpu::TextureView {
    let format = Some(texture.format().remove_srgb_suffix());
    texture.create_view(&wgpu::TextureViewDescriptor { label: Some(label), format, ..Default::default() })
}

pub(crate) fn size_of_view(view: &wgpu::TextureView) -> glam::UVec2 {
    glam::uvec2(view.texture().width(), view.texture().height())
}

/// With its mip levels, and without what the driver adds.
pub(crate) fn texture_bytes(texture: &wgpu::Texture) -> u64 {
    let sizes = (0..texture.mip_level_count()).map(|level| texture.size().mip_level_size(level, texture.dimension()));
    sizes.map(|size| texture.format().theoretical_memory_footprint(size)).sum()
}

pub(crate) fn texture_descriptor(
    label: &str,
    format: wgpu::TextureFormat,
    size: glam::UVec3,
    levels: u32,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureDescriptor<'_> {
    wgpu::TextureDescriptor {
        label: Some(label),
        size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: size.z },
        mip_level_count: levels,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: usage | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
    }
}
