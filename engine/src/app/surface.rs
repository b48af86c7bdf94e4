//! The window's swapchain, and its present modes.

use std::num::NonZeroU32;

use fogline_map::error::Error;
use fogline_map::spans::event;
use glam::{UVec2, uvec2};
use wgpu::{CurrentSurfaceTexture, PresentMode};

use super::WindowOptions;
#[cfg(target_family = "wasm")]
use super::browser::Drawable;
#[cfg(not(target_family = "wasm"))]
use super::desktop::Drawable;
use crate::gpu::Gpu;

/// A DXGI swapchain has at most 16 buffers, and wgpu asks for one more than the latency.
const HIGHEST_FRAME_LATENCY: u32 = 15;

/// When finished frames go to the display. Where a mode is missing, the nearest one is used, with a message.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Present {
    /// One frame for each refresh.
    #[default]
    Vsync,
    /// As many as can be drawn. Each refresh shows the newest, whole.
    Mailbox,
    /// As many as can be drawn, at once, with tearing.
    Immediate,
}

impl Present {
    const ALL: [Self; 3] = [Self::Vsync, Self::Mailbox, Self::Immediate];

    fn mode(self) -> PresentMode {
        match self {
            Self::Vsync => PresentMode::Fifo,
            Self::Mailbox => PresentMode::Mailbox,
            Self::Immediate => PresentMode::Immediate,
        }
    }

    fn default_frame_latency(self) -> u32 {
        match self {
            // The queue is always full, so each frame in it is a refresh of input lag.
            Self::Vsync => 1,
            // With less, wgpu holds mailbox to the refresh rate times the latency.
            Self::Mailbox => 3,
            // The least with which the CPU and the GPU work at the same time.
            Self::Immediate => 2,
        }
    }

    /// This mode if it is offered, or else the nearest that has no more tearing. Every surface has vsync.
    fn or_nearest(self, offered: &[PresentMode]) -> Self {
        let mut wishes = Self::ALL.into_iter().take(self as usize + 1).rev();
        wishes.find(|wish| offered.contains(&wish.mode())).unwrap_or_default()
    }

    /// The next mode that is offered, or after the last, the first.
    fn next(self, offered: &[PresentMode]) -> Self {
        Self::ALL.into_iter().skip(self as usize + 1).find(|next| offered.contains(&next.mode())).unwrap_or_default()
    }
}

impl std::fmt::Display for Present {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(["vsync", "mailbox", "immediate"][*self as usize])
    }
}

/// Owns a window's surface through resizing and loss.
pub(super) struct Surface {
    /// The texture for the next frame. It has to be dropped before the surface.
    held: Option<wgpu::SurfaceTexture>,
    /// The size of the window when that was acquired.
    held_for: UVec2,
    pub(super) gpu: Gpu,
    pub(super) present: Present,
    /// `None` follows the present mode.
    wanted_latency: Option<NonZeroU32>,
    offered: Vec<PresentMode>,
    instance: wgpu::Instance,
    window: Drawable,
    /// `None` once it is lost.
    surface: Option<wgpu::Surface<'static>>,
    config: wgpu::SurfaceConfiguration,
    outdated: bool,
    failures_in_a_row: u32,
}

impl Surface {
    /// A surface that fails this often without one good frame is not coming back.
    const PATIENCE: u32 = 200;

    pub(super) async fn new(
        instance: wgpu::Instance,
        window: Drawable,
        options: &WindowOptions,
    ) -> Result<Self, Error> {
        Self::on(instance, window, options.present, options.frame_latency).await
    }

    /// Starts again with a new device, after the last was lost.
    #[cfg(not(target_family = "wasm"))]
    pub(super) async fn reopen(&mut self) -> Result<(), Error> {
        self.release();
        *self = Self::on(self.instance.clone(), self.window.clone(), self.present, self.wanted_latency).await?;
        Ok(())
    }

    async fn on(
        instance: wgpu::Instance,
        window: Drawable,
        present: Present,
        wanted_latency: Option<NonZeroU32>,
    ) -> Result<Self, Error> {
        let surface = instance.create_surface(window.clone()).map_err(|error| Error::NoAdapter(error.to_string()))?;
        let gpu = Gpu::open(&instance, Some(&surface), |_| {}).await?;
        let mut config = surface
            .get_default_config(&gpu.adapter, 1, 1)
            .ok_or_else(|| Error::NoAdapter(format!("{} cannot draw to this window", gpu.describe())))?;

        let offered = surface.get_capabilities(&gpu.adapter);
        let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];
        // A browser copies each frame that is not in its own format.
        let preferred = plain.into_iter().filter(|&format| gpu.is_webgpu() && format == config.format);
        match preferred.chain(plain).find(|format| offered.formats.contains(format)) {
            Some(format) => config.format = format,
            None => config.view_formats.push(config.format.remove_srgb_suffix()),
        }
        let nearest = present.or_nearest(&offered.present_modes);
        if nearest != present {
            log::info!("this display has no {present} mode; using {nearest}");
        }
        Ok(Self {
            held: None,
            held_for: UVec2::ZERO,
            gpu,
            present: nearest,
            wanted_latency,
            offered: offered.present_modes,
            instance,
            window,
            surface: Some(surface),
            config,
            outdated: true,
            failures_in_a_row: 0,
        })
    }

    /// Goes to the next present mode that the display has.
    pub(super) fn switch_present(&mut self) {
        self.present = self.present.next(&self.offered);
        self.outdated = true;
    }

    /// Goes to a present mode, or the nearest that the display has, and to a frame latency.
    pub(super) fn set_pacing(&mut self, present: Present, latency: Option<NonZeroU32>) {
        (self.present, self.wanted_latency, self.outdated) = (present.or_nearest(&self.offered), latency, true);
    }

    /// The frame latency that the swapchain was last configured with.
    pub(super) fn frame_latency(&self) -> u32 {
        self.config.desired_maximum_frame_latency
    }

    pub(super) fn format(&self) -> wgpu::TextureFormat {
        self.config.format.remove_srgb_suffix()
    }

    /// Waits until the display has a texture for the next frame, and holds it. False means to try again soon.
    pub(super) fn hold(&mut self, size: UVec2) -> Result<bool, Error> {
        self.held = self.acquire(size)?;
        self.held_for = size;
        Ok(self.held.is_some())
    }

    /// The texture that is held, unless the window's size has changed since. Wayland's compositors disconnect a client
    /// whose buffer does not suit the window's new scale.
    pub(super) fn take_held(&mut self, size: UVec2) -> Result<Option<wgpu::SurfaceTexture>, Error> {
        if self.held.take_if(|_| self.held_for != size).is_some() {
            self.outdated = true;
            self.hold(size)?;
        }
        Ok(self.held.take())
    }

    /// Acquires the next swapchain texture. `size` must not be zero.
    fn acquire(&mut self, size: UVec2) -> Result<Option<wgpu::SurfaceTexture>, Error> {
        let size = size.min(UVec2::splat(self.gpu.max_texture_side()));
        let surface = match &self.surface {
            Some(surface) => surface,
            None => {
                self.outdated = true;
                match self.instance.create_surface(self.window.clone()) {
                    Ok(surface) => self.surface.insert(surface),
                    Err(error) => return self.start_over(Error::Gpu(error.to_string())),
                }
            }
        };
        if std::mem::take(&mut self.outdated) || size != uvec2(self.config.width, self.config.height) {
            (self.config.width, self.config.height) = size.into();
            self.config.present_mode = self.present.mode();
            let latency = self.wanted_latency.map_or(self.present.default_frame_latency(), NonZeroU32::get);
            self.config.desired_maximum_frame_latency = latency.min(HIGHEST_FRAME_LATENCY);
            event(format_args!("made a swapchain of {}×{}", size.x, size.y));
            surface.configure(&self.gpu.device, &self.config);
            if let Err(error) = self.gpu.check() {
                return self.start_over(error);
            }
        }
        let texture = match surface.get_current_texture() {
            CurrentSurfaceTexture::Success(texture) => Some(texture),
            CurrentSurfaceTexture::Suboptimal(texture) => {
                self.outdated = true;
                Some(texture)
            }
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => None,
            CurrentSurfaceTexture::Outdated => {
                self.outdated = true;
                None
            }
            CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => {
                let cause = self.gpu.check().err();
                return self.start_over(cause.unwrap_or(Error::Gpu("the window's surface was lost".into())));
            }
        };
        self.failures_in_a_row = 0;
        Ok(texture)
    }

    /// Drops the surface, since a window can have only one, and leaves the next frame to make another.
    fn start_over(&mut self, cause: Error) -> Result<Option<wgpu::SurfaceTexture>, Error> {
        self.surface = None;
        self.failures_in_a_row += 1;
        if self.failures_in_a_row < Self::PATIENCE && !matches!(cause, Error::DeviceLost) {
            Ok(None)
        } else {
            Err(cause)
        }
    }

    /// For platforms that take the window away while the program is suspended.
    pub(super) fn release(&mut self) {
        self.held = None;
        self.surface = None;
    }
}

#[cfg(test)]
mod tests {
    use super::PresentMode::{Fifo, Immediate, Mailbox};
    use super::*;

    #[test]
    fn a_missing_mode_falls_back_and_never_to_tearing() {
        assert_eq!(Present::Immediate.or_nearest(&[Fifo, Mailbox, Immediate]), Present::Immediate);
        assert_eq!(Present::Immediate.or_nearest(&[Fifo, Mailbox]), Present::Mailbox);
        assert_eq!(Present::Immediate.or_nearest(&[Fifo]), Present::Vsync);
        assert_eq!(Present::Mailbox.or_nearest(&[Fifo, Immediate]), Present::Vsync);
        assert_eq!(Present::Vsync.or_nearest(&[Immediate, Mailbox, Fifo]), Present::Vsync);
    }

    #[test]
    fn switching_goes_round_the_modes_that_are_offered() {
        assert_eq!(Present::Vsync.next(&[Fifo, Mailbox, Immediate]), Present::Mailbox);
        assert_eq!(Present::Vsync.next(&[Fifo, Immediate]), Present::Immediate);
        assert_eq!(Present::Immediate.next(&[Fifo, Immediate]), Present::Vsync);
        assert_eq!(Present::Vsync.next(&[Fifo]), Present::Vsync);
    }
}
