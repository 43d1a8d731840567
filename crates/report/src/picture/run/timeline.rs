//! The chip's timeline, in the manner of SiWB's Figs. 9 to 13.

use std::ops::Range;

use wbsim_sim::Record;

use super::Run;
use super::lanes::{self, Lanes};
use crate::numbers::counted;
use crate::picture::axis::TimeAxis;
use crate::picture::canvas::Canvas;
use crate::picture::{Picture, Result};
use crate::timeline::Timeline;

/// On a larger chip, cores share lanes, and so packets cannot be shown.
const DETAILED_CORES: usize = 256;

impl Run<'_> {
    /// A lane for each bus and each core: packet by packet where those are known, and otherwise as
    /// shares of time.
    pub fn timeline(&self) -> Result {
        let (timeline, cycles) = self.shown()?;
        let packets =
            timeline.packets_in(&cycles).filter(|_| self.summary.cores.len() <= DETAILED_CORES);
        Ok(match packets {
            Some(packets) => self.packet_by_packet(&packets, cycles),
            None => self.summarized(timeline, &cycles),
        })
    }

    /// The first few packets of each core, where [`timeline`](Self::timeline) is a summary.
    pub(crate) fn opening(&self) -> Option<Picture> {
        let (timeline, cycles) = self.shown().ok()?;
        let (known, cores) = (timeline.detailed_span(), self.summary.cores.len());
        if cycles.end <= known.end || cycles.start >= known.end || cores > DETAILED_CORES {
            return None;
        }
        let packets = timeline.packets_in(&(cycles.start..known.end))?;
        let enough = packets.get((10 * cores).min(320)).map_or(known.end, |record| record.retired);
        let cycles = cycles.start..enough.min(known.end);
        Some(self.packet_by_packet(&timeline.packets_in(&cycles)?, cycles))
    }

    fn packet_by_packet(&self, packets: &[Record], cycles: Range<u64>) -> Picture {
        let (mut canvas, lanes) = self.empty_lanes(cycles, 1, 0.0);
        lanes.draw_packets(&mut canvas, packets, self.summary);
        canvas.finish()
    }

    fn summarized(&self, timeline: &Timeline, cycles: &Range<u64>) -> Picture {
        let cores = self.summary.cores.len();
        let bins = timeline.bins_of(cycles, cores);
        let most = lanes::bins_each(bins.lanes.len());
        let bins = bins.coarsened(most);
        let (mut canvas, lanes) = self.empty_lanes(bins.span(), bins.cores_per_lane, 44.0);
        lanes.draw_bins(&mut canvas, &bins, cores, true);
        canvas.footnote(&format!(
            "Summarized: a column covers {}, and shows the share of them in each state. \
             On the right: each lane's busy share.",
            counted(bins.bin_cycles, "cycle")
        ));
        canvas.finish()
    }

    /// `margin` is kept free on the right.
    fn empty_lanes(
        &self,
        cycles: Range<u64>,
        cores_per_lane: usize,
        margin: f64,
    ) -> (Canvas, Lanes) {
        let mut canvas = Canvas::new(&self.title("The chip's timeline", &cycles), &self.subtitle());
        lanes::legend(&mut canvas, &[self.summary]);
        let names = self.lane_names(cores_per_lane);
        let (left, right) = lanes::beside(&names);
        let axis = TimeAxis { cycles, across: (left, right - margin) };
        self.mark_warmup(&mut canvas, &axis);
        let lanes = Lanes::new(&mut canvas, &axis, &names, lanes::row_height(names.len()));
        axis.draw(&mut canvas, &self.time_title());
        (canvas, lanes)
    }
}
