//! Text, measured in a font that is built in, so that no machine needs one of its own.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, GlyphId};

use super::palette::{self, Colour};

/// The built-in font first; the others are about as wide.
pub(super) const FAMILIES: &str = "'DejaVu Sans Condensed',Arial,Helvetica,sans-serif";

static FACES: LazyLock<[FontRef<'static>; 2]> = LazyLock::new(|| {
    [dejavu::sans_condensed::regular(), dejavu::sans_condensed::bold()]
        .map(|bytes| FontRef::try_from_slice(bytes).expect("the built-in font is valid"))
});

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Align {
    Left,
    Centre,
    Right,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Style {
    /// Pixels to the em.
    pub(super) size: f64,
    pub(super) bold: bool,
    pub(super) colour: Colour,
    pub(super) align: Align,
}

pub(super) const BODY: Style =
    Style { size: 13.0, bold: false, colour: palette::INK, align: Align::Left };
pub(super) const TITLE: Style = Style { size: 19.0, bold: true, ..BODY };
pub(super) const HEADING: Style = Style { bold: true, ..BODY };
pub(super) const NOTE: Style = Style { colour: palette::MUTED, ..BODY };
pub(super) const SMALL: Style = Style { size: 12.0, ..NOTE };

impl Style {
    pub(super) fn centred(self) -> Self {
        Self { align: Align::Centre, ..self }
    }

    pub(super) fn right(self) -> Self {
        Self { align: Align::Right, ..self }
    }

    pub(super) fn sized(self, size: f64) -> Self {
        Self { size, ..self }
    }

    pub(super) fn coloured(self, colour: Colour) -> Self {
        Self { colour, ..self }
    }

    pub(super) fn face(self) -> &'static FontRef<'static> {
        &FACES[usize::from(self.bold)]
    }

    /// Each character's glyph, and how far it moves the pen.
    pub(super) fn glyphs(self, text: &str) -> impl Iterator<Item = (GlyphId, f64)> {
        let face = self.face();
        let em = f64::from(face.units_per_em().unwrap_or(2048.0));
        text.chars().map(move |c| match face.glyph_id(c) {
            // A browser will find it in another font, at up to an em.
            GlyphId(0) => (GlyphId(0), self.size),
            glyph => (glyph, f64::from(face.h_advance_unscaled(glyph)) / em * self.size),
        })
    }

    pub(super) fn width(self, text: &str) -> f64 {
        self.glyphs(text).map(|(_, advance)| advance).sum()
    }

    pub(super) fn widest<S: AsRef<str>>(self, texts: impl IntoIterator<Item = S>) -> f64 {
        texts.into_iter().map(|text| self.width(text.as_ref())).fold(0.0, f64::max)
    }

    /// How far left of its anchor the text begins.
    pub(super) fn lead(self, text: &str) -> f64 {
        match self.align {
            Align::Left => 0.0,
            Align::Centre => self.width(text) / 2.0,
            Align::Right => self.width(text),
        }
    }

    /// The text, cut short with an ellipsis if it is wider than `room`.
    pub(super) fn fit(self, text: &str, room: f64) -> String {
        // Marks that combine have no width, so the count is bounded too.
        const MOST_CHARACTERS: usize = 300;
        let text = plain(text);
        if self.width(&text) <= room + 0.01 && text.chars().count() <= MOST_CHARACTERS {
            return text;
        }
        let mut left = room - self.width("…");
        let fitting = self.glyphs(&text).take_while(|(_, advance)| {
            left -= advance;
            left >= 0.0
        });
        text.chars().take(fitting.count().min(MOST_CHARACTERS)).chain(['…']).collect()
    }

    /// The text in at most `most` lines, none wider than `room`.
    pub(super) fn wrap(self, text: &str, room: f64, most: usize) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for word in text.split_whitespace() {
            let full = lines.len() == most;
            match lines.last_mut() {
                Some(line) if full || self.width(&format!("{line} {word}")) <= room => {
                    line.extend([" ", word]);
                }
                _ => lines.push(word.to_owned()),
            }
        }
        lines.iter().map(|line| self.fit(line, room)).collect()
    }
}

/// Without the characters that XML forbids.
pub(crate) fn plain(text: &str) -> String {
    crate::table::printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
