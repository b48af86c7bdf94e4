use std::sync::Arc;

use glam::{UVec2, uvec2};
use wgpu::{CurrentSurfaceTexture, PresentMode};
use winit::event_loop::OwnedDisplayHandle;
use winit::window::Window;

use crate::{Error, Gpu};

/// When finished frames go to the display. Where a mode is missing, the nearest one is used, with a message.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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
    /// The first choice, and the best one that is offered. Every surface has vsync.
    fn choose(self, offered: &[PresentMode]) -> (PresentMode, PresentMode) {
        let wishes: &[_] = match self {
            Self::Vsync => &[PresentMode::Fifo],
            Self::Mailbox => &[PresentMode::Mailbox],
            Self::Immediate => &[PresentMode::Immediate, PresentMode::Mailbox],
        };
        (wishes[0], wishes.iter().copied().find(|mode| offered.contains(mode)).unwrap_or(PresentMode::Fifo))
    }
}

/// Owns a window's surface through resizing and loss.
pub(super) struct Surface {
    pub(super) gpu: Gpu,
    instance: wgpu::Instance,
    window: Arc<Window>,
    /// `None` once it is lost.
    surface: Option<wgpu::Surface<'static>>,
    config: wgpu::SurfaceConfiguration,
    outdated: bool,
    failures_in_a_row: u32,
}

impl Surface {
    /// A surface that fails this often without one good frame is not coming back.
    const PATIENCE: u32 = 200;

    pub(super) fn new(display: OwnedDisplayHandle, window: Arc<Window>, present: Present) -> Result<Self, Error> {
        // Without the display's handle, GL finds no adapter for a window.
        let instance = crate::gpu::instance(wgpu::InstanceDescriptor::new_with_display_handle(Box::new(display)));
        let surface = instance.create_surface(window.clone()).map_err(|error| Error::NoAdapter(error.to_string()))?;
        let gpu = Gpu::open(&instance, Some(&surface), |_| {})?;
        let mut config = surface
            .get_default_config(&gpu.adapter, 1, 1)
            .ok_or_else(|| Error::NoAdapter(format!("{} cannot draw to this window", gpu.describe())))?;

        let offered = surface.get_capabilities(&gpu.adapter);
        let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];
        match plain.into_iter().find(|format| offered.formats.contains(format)) {
            Some(format) => config.format = format,
            None => config.view_formats.push(config.format.remove_srgb_suffix()),
        }
        let (wished, mode) = present.choose(&offered.present_modes);
        if mode != wished {
            let name = if mode == PresentMode::Fifo { "vsync" } else { "mailbox" };
            eprintln!("this display has no {} mode; using {name}", format!("{present:?}").to_lowercase());
        }
        config.present_mode = mode;
        // A frame that waits in a queue is a frame of input lag.
        config.desired_maximum_frame_latency = 1;
        Ok(Self { gpu, instance, window, surface: Some(surface), config, outdated: true, failures_in_a_row: 0 })
    }

    pub(super) fn format(&self) -> wgpu::TextureFormat {
        self.config.format.remove_srgb_suffix()
    }

    /// The texture for the next frame, or `None` to try again soon. `size` is not zero.
    pub(super) fn acquire(&mut self, size: UVec2) -> Result<Option<wgpu::SurfaceTexture>, Error> {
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
        if self.failures_in_a_row < Self::PATIENCE { Ok(None) } else { Err(cause) }
    }

    /// For platforms that take the window away while the program is suspended.
    pub(super) fn release(&mut self) {
        self.surface = None;
    }
}

#[cfg(test)]
mod tests {
    use super::PresentMode::{Fifo, Immediate, Mailbox};
    use super::*;

    #[test]
    fn a_missing_mode_falls_back_and_never_to_tearing() {
        assert_eq!(Present::Immediate.choose(&[Fifo, Mailbox, Immediate]).1, Immediate);
        assert_eq!(Present::Immediate.choose(&[Fifo, Mailbox]).1, Mailbox);
        assert_eq!(Present::Immediate.choose(&[Fifo]).1, Fifo);
        assert_eq!(Present::Mailbox.choose(&[Fifo, Immediate]).1, Fifo);
        assert_eq!(Present::Vsync.choose(&[Immediate, Mailbox, Fifo]).1, Fifo);
    }
}
