//! A frame's list of draw calls, and why each batch ended.

use std::fmt;
use std::sync::Arc;

/// One draw call of a frame.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DrawCall {
    /// The name of the [layer](super::LayerCost) that it is booked to.
    pub layer: Arc<str>,
    /// The [`NAME`](crate::layer::LayerRenderer::NAME) of its kind.
    pub kind: &'static str,
    /// Its quads, or other instances.
    pub quads: u32,
    /// The pixels that those cover, if its kind [says](crate::layer::LayerRenderer::cover).
    pub pixels: Option<f64>,
    /// Why what came next is not in it.
    pub ended: BatchEnd,
}

/// Why a draw call ended. Its `Display` says that in a few words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[doc(alias = "batch break")]
pub enum BatchEnd {
    /// Another kind of layer came next.
    Kind,
    /// The view changed.
    View,
    /// The clip changed.
    Clip,
    /// A viewport, or the drawing to a target, began or ended.
    Viewport,
    /// Smoothing was switched.
    Smoothing,
    /// Lights, or the way that things are lit, began or ended.
    Light,
    /// A map's layer has another blend mode.
    Blend,
    /// A map, or one of its layers that holds sprites, began or ended.
    Map,
    /// The next tile layer has another parallax factor or time, and so a cache of its own.
    Parallax,
    /// A tile layer is new, sliding or fading, and so has a cache of its own.
    Unsettled,
    /// The rest of the batch needs another pipeline or texture.
    Pipeline,
    /// Its kind takes a draw for each call.
    Call,
    /// The next call has another name. The two are one draw while the profiler is off.
    Profiler,
    /// The game had nothing more to draw.
    Frame,
    /// It is in no batch, but fills a cache or another texture.
    Offscreen,
}

impl fmt::Display for BatchEnd {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(match self {
            Self::Kind => "another kind follows",
            Self::View => "the view changes",
            Self::Clip => "the clip changes",
            Self::Viewport => "other viewport or target",
            Self::Smoothing => "smoothing changes",
            Self::Light => "the lighting changes",
            Self::Blend => "the blend mode changes",
            Self::Map => "a map or its layer ends",
            Self::Parallax => "other parallax or time",
            Self::Unsettled => "a new or moving layer",
            Self::Pipeline => "other pipeline or texture",
            Self::Call => "one draw for each call",
            Self::Profiler => "split only to be timed",
            Self::Frame => "the frame ends",
            Self::Offscreen => "fills a texture",
        })
    }
}
