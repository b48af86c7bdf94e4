//! The renderer inside a winit loop and on a wgpu device that are not the engine's. The host draws a sky with a pipeline
//! of its own, and the engine records a map over that, in the same encoder.
//! The cursor keys turn and zoom it.

use std::error::Error;
use std::sync::Arc;
use std::time::Instant;

use fogline_engine::{Driver, Frame, Game, Gpu, Map, Renderer, View, wgpu, winit};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

const SKY: &str = "
    struct Corner { @builtin(position) position: vec4f, @location(0) height: f32 }
    @vertex fn vertex(@builtin(vertex_index) index: u32) -> Corner {
        let at = vec2f(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0;
        return Corner(vec4f(at, 0.0, 1.0), at.y / 2.0 + 0.5);
    }
    @fragment fn fragment(corner: Corner) -> @location(0) vec4f {
        return mix(vec4f(1.0, 0.7, 0.5, 1.0), vec4f(0.2, 0.3, 0.6, 1.0), corner.height);
    }";

struct Island {
    map: Map,
    view: View,
}

impl Game for Island {
    fn draw(&mut self, frame: &mut Frame) {
        let change = frame.input().arrows() * frame.seconds();
        self.view.rotation += change.x;
        self.view.zoom = (self.view.zoom * (-change.y).exp2()).clamp(0.1, 8.0);
        // What the host has drawn stays.
        frame.set_background(None);
        frame.set_view(self.view);
        frame.map(&self.map);
    }
}

struct Host {
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    device: wgpu::Device,
    queue: wgpu::Queue,
    sky: wgpu::RenderPipeline,
    window: Arc<Window>,
    renderer: Renderer,
    last_frame: Instant,
}

impl Host {
    fn open(events: &ActiveEventLoop) -> Result<Self, Box<dyn Error>> {
        let window = Arc::new(events.create_window(Window::default_attributes().with_title("Embedded"))?);
        let display = Box::new(events.owned_display_handle());
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle(display).with_env());
        let surface = instance.create_surface(window.clone())?;
        let wishes = wgpu::RequestAdapterOptions { compatible_surface: Some(&surface), ..Default::default() };
        let adapter = pollster::block_on(instance.request_adapter(&wishes))?;
        let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
        let mut config = surface.get_default_config(&adapter, 1, 1).ok_or("the adapter cannot draw to the window")?;
        // The engine blends colours as they are stored.
        config.format = config.format.remove_srgb_suffix();
        surface.configure(&device, &config);

        let source = wgpu::ShaderSource::Wgsl(SKY.into());
        let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let (entry_point, targets) = (None, &[Some(config.format.into())]);
        let sky = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("sky"),
            layout: None,
            vertex: wgpu::VertexState { module, entry_point, compilation_options: Default::default(), buffers: &[] },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point,
                compilation_options: Default::default(),
                targets,
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        let renderer = Renderer::new(&Gpu::shared(&adapter, &device, &queue)?, config.format);
        Ok(Self { surface, config, device, queue, sky, window, renderer, last_frame: Instant::now() })
    }

    fn redraw(&mut self, driver: &mut Driver, game: &mut Island) -> Result<(), Box<dyn Error>> {
        self.window.request_redraw();
        let size = self.window.inner_size();
        let is_resized = (size.width, size.height) != (self.config.width, self.config.height);
        let texture = match (!is_resized).then(|| self.surface.get_current_texture()) {
            Some(wgpu::CurrentSurfaceTexture::Success(texture)) => texture,
            unfit => {
                drop(unfit);
                (self.config.width, self.config.height) = (size.width.max(1), size.height.max(1));
                self.surface.configure(&self.device, &self.config);
                return Ok(());
            }
        };
        let view = &texture.texture.create_view(&Default::default());
        let attachment =
            wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops: Default::default() };
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let descriptor = wgpu::RenderPassDescriptor { color_attachments: &[Some(attachment)], ..Default::default() };
        let mut pass = encoder.begin_render_pass(&descriptor);
        pass.set_pipeline(&self.sky);
        pass.draw(0..3, 0..1);
        drop(pass);

        let elapsed = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed();
        self.renderer.record(&mut encoder, view, |canvas| driver.frame(game, elapsed, canvas))?;
        self.queue.submit([encoder.finish()]);
        self.queue.present(texture);
        Ok(())
    }
}

struct App {
    game: Island,
    driver: Driver,
    host: Result<Option<Host>, Box<dyn Error>>,
}

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        self.host = Host::open(events).map(Some).inspect_err(|_| events.exit());
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        self.driver.send_window_event(&event);
        if let (WindowEvent::RedrawRequested, Ok(Some(host))) = (&event, &mut self.host)
            && let Err(error) = host.redraw(&mut self.driver, &mut self.game)
        {
            self.host = Err(error);
        }
        if event == WindowEvent::CloseRequested || self.host.is_err() {
            events.exit();
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface has to go while the connection to the display is still open.
        self.host.iter_mut().for_each(|host| *host = None);
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut map = Map::load(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/meadow.tmx"))?;
    map.background = None;
    let view = View::new(map.bounds().centre(), 0.6).turned(0.2);
    let mut app = App { game: Island { map, view }, driver: Driver::default(), host: Ok(None) };
    EventLoop::new()?.run_app(&mut app)?;
    app.host.map(drop)
}
