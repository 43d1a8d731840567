//! A core's stages against time (UpWB's Fig. 5), under serial and simply overlapped processing of
//! the same work (its Fig. 4).

mod schedule;

use std::ops::Range;

use wbsim_hardware::Core;

use self::schedule::{Route, Schedule};
use super::lanes;
use crate::Window;
use crate::numbers::{counted, grouped, name_cycles, rounded};
use crate::picture::axis::TimeAxis;
use crate::picture::canvas::{Canvas, Key, LEFT, RIGHT};
use crate::picture::{Error, Result, font, palette};

/// Cycles times stages that are stepped at most.
const STEPS: u64 = 4_000_000;
/// Visits of the core's own schedule that are drawn at most.
const VISITS: usize = 900;
/// Blocks take turns at these.
const COLOURS: usize = 6;

/// One full batch in `core`, stepped by its own controller. The window counts from the batch's
/// start.
pub fn ring(core: &dyn Core, window: Window) -> Result {
    let (stages, function, blocks) = (core.stages(), core.function(), core.batch_blocks());
    let batch_cycles = core.cost(blocks).run_cycles;
    let end = batch_cycles.min(STEPS / stages.len().max(1) as u64);
    let batch = schedule::stepped(core, &stages, end).filter(|batch| !batch.visits.is_empty());
    let batch =
        batch.ok_or_else(|| Error(format!("a core that runs {function} has no stages to draw")))?;
    let mut cycles = window.clip(0..end).ok_or_else(|| {
        let known = name_cycles(&(0..end));
        Error(format!("the window {window} lies outside the batch, of which {known} can be drawn"))
    })?;
    let mut later = batch.visits.iter().filter(|visit| visit.cycles.start > cycles.start);
    cycles.end = later.nth(VISITS).map_or(cycles.end, |visit| visit.cycles.start.min(cycles.end));

    let is_ring = stages.iter().any(|stage| stage.name == "nlt0")
        && batch.visits.iter().any(|visit| visit.pass > 0);
    let mut panels = Vec::new();
    if is_ring && end == batch_cycles {
        let route = Route::of(&batch);
        let (serial, period) = route.schedule(1, cycles.end);
        panels.push(("Serial", "one block at a time".to_owned(), period as f64, serial));
        // With a dedicated linear layer there is no second unit to overlap with.
        if route.units.iter().any(|unit| unit == "lt") {
            let (overlapped, period) = route.schedule(2, cycles.end);
            let how = "two blocks take turns at the same units".to_owned();
            panels.push(("Simply overlapped", how, period as f64 / 2.0, overlapped));
        }
    }
    let how = format!("{} in {}", counted(blocks.into(), "block"), counted(batch_cycles, "cycle"));
    let name = if is_ring { "Fine-grained task partition" } else { "The core" };
    panels.push((name, how, batch_cycles as f64 / f64::from(blocks), batch));

    let part = if cycles == (0..batch_cycles) {
        String::new()
    } else {
        format!(", {}", name_cycles(&cycles))
    };
    let subtitle = match panels.len() {
        1 => "One batch, as the core's controller steps it.",
        _ => {
            "Last: one batch, as the core's controller steps it. Above it: the same work with one unit for each layer."
        }
    };
    let mut canvas = Canvas::new(&format!("Inside a core: {function}{part}"), subtitle);
    let waits = panels
        .iter()
        .flat_map(|panel| &panel.3.visits)
        .any(|v| v.cycles.start + v.working < v.cycles.end);
    let mut keys =
        vec![(Key::Block(palette::BLUE), "at work on a block (a number and a colour for each)")];
    keys.extend(
        waits.then_some((
            Key::Block(pale(palette::BLUE)),
            "done, and waiting for the slowest stage",
        )),
    );
    keys.push((Key::Block(palette::IDLE), "empty"));
    canvas.legend(keys);

    let axis = TimeAxis { cycles, across: lanes::beside(stages.iter().map(|stage| &stage.name)) };
    let serial = panels[0].2;
    for (place, (name, how, per_block, schedule)) in panels.iter().enumerate() {
        let mut result = format!("{} cycles a block", rounded(*per_block, 4));
        if place > 0 {
            result += &format!(", {:.2} × as fast", serial / per_block);
        }
        canvas.y += if place > 0 { 10.0 } else { 0.0 };
        let y = canvas.take((LEFT, RIGHT), 28.0).centre().1;
        canvas.text(name, (axis.across.0, y), font::HEADING);
        canvas.text(how, (axis.across.0 + font::HEADING.width(name) + 12.0, y), font::NOTE);
        canvas.text(&result, (axis.across.1, y), font::HEADING.right());
        draw(&mut canvas, schedule, &axis);
    }
    axis.draw(&mut canvas, "Time from the start of the batch (cycles)");
    Ok(canvas.finish())
}

fn pale(colour: palette::Colour) -> palette::Colour {
    colour.towards(palette::PAPER, 0.62)
}

fn draw(canvas: &mut Canvas, schedule: &Schedule, axis: &TimeAxis) {
    let height = lanes::row_height(schedule.lanes.len()).min(24.0);
    let rows: Vec<_> =
        schedule.lanes.iter().map(|name| lanes::row(canvas, name, axis.across, height)).collect();
    for visit in &schedule.visits {
        let (row, Range { start, end }) = (rows[visit.lane], visit.cycles.clone());
        let Some(stay) = axis.part(row, &visit.cycles) else { continue };
        let colour = palette::SERIES[visit.block as usize % COLOURS];
        let gap = if stay.width() > 4.0 { 1.0 } else { 0.0 };
        if let Some(waiting) = axis.part(row, &(start + visit.working..end)) {
            canvas.block(waiting, pale(colour));
        }
        if let Some(work) = axis.part(row, &(start..start + visit.working)) {
            let work = work.between(work.left + gap, work.right);
            canvas.labelled_block(work, colour, &visit.block.to_string());
        }
        let lines = vec![
            format!("Block {} in {}, pass {}", visit.block, schedule.lanes[visit.lane], visit.pass),
            format!(
                "from cycle {}, at work for {}",
                grouped(start),
                counted(visit.working, "cycle")
            ),
        ];
        canvas.hover(lines, vec![stay]);
    }
}
