use std::time::Duration;

use crate::{Error, Gpu};

/// Time on the GPU for each kind of layer, in the order of their first use.
pub type GpuTimes = Vec<(&'static str, Duration)>;

/// Timestamps around whole passes. Inside a pass, Mesa's software driver books time to the wrong layer.
pub(crate) struct Timer {
    queries: wgpu::QuerySet,
    passes: Vec<&'static str>,
}

impl Timer {
    const MAX_PASSES: u32 = 256;

    /// `None` where the adapter has no timestamps.
    pub(crate) fn new(gpu: &Gpu) -> Option<Self> {
        let descriptor = wgpu::QuerySetDescriptor {
            label: Some("timestamps"),
            ty: wgpu::QueryType::Timestamp,
            count: 2 * Self::MAX_PASSES,
        };
        let supported = gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY);
        supported.then(|| Self { queries: gpu.device.create_query_set(&descriptor), passes: Vec::new() })
    }

    pub(crate) fn time_pass(&mut self, name: &'static str) -> Option<wgpu::RenderPassTimestampWrites<'_>> {
        let pass = self.passes.len() as u32;
        self.passes.push(name);
        (pass < Self::MAX_PASSES).then(|| wgpu::RenderPassTimestampWrites {
            query_set: &self.queries,
            beginning_of_pass_write_index: Some(2 * pass),
            end_of_pass_write_index: Some(2 * pass + 1),
        })
    }

    /// Waits for the GPU.
    pub(crate) fn read(self, gpu: &Gpu) -> Result<GpuTimes, Error> {
        let count = 2 * self.passes.len() as u32;
        if count > self.queries.count() {
            return Err(Error::Size(format!(
                "a timed frame changes its kind of layer over {} times",
                Self::MAX_PASSES
            )));
        }
        let size = u64::from(count * wgpu::QUERY_SIZE);
        let resolved = gpu.buffer("timestamps", size, wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC);
        gpu.wait()?;
        let bytes = gpu.read_back(size, |encoder, buffer| {
            encoder.resolve_query_set(&self.queries, 0..count, &resolved, 0);
            encoder.copy_buffer_to_buffer(&resolved, 0, buffer, 0, size);
        })?;
        let mut times = GpuTimes::new();
        for (&name, pair) in self.passes.iter().zip(bytes.chunks(16)) {
            let [start, end]: [u64; 2] = bytemuck::pod_read_unaligned(pair);
            let nanos = end.saturating_sub(start) as f64 * f64::from(gpu.queue.get_timestamp_period());
            let time = Duration::from_nanos(nanos as u64);
            match times.iter_mut().find(|(known, _)| *known == name) {
                Some((_, total)) => *total += time,
                None => times.push((name, time)),
            }
        }
        Ok(times)
    }
}
