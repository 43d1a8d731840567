//! A log with a JSON object on each line. The names of the members serve as its columns.

use std::borrow::Cow;
use std::fmt;

use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::roles::{self, REQUIRED, ROLES};
use super::rows::{self, Row, Rows};
use crate::error::excerpt;
use crate::input::{Lines, is_blank, is_comment};
use crate::names;
use crate::recorded::columns::{self, Column, Places, Role};
use crate::recorded::recording::Recording;
use crate::recorded::time::Times;

pub(super) struct JsonLines<'a> {
    lines: Lines<'static>,
    members: Members<'a>,
}

/// The members that have a role.
struct Members<'a> {
    recording: &'a Recording,
    /// The names in the first object, and any later one that could have a role.
    names: Vec<String>,
    places: Places,
    /// The names in the last object, each with its place in `names` if it has a role. Most objects
    /// are like the one before, which spares looking their names up.
    layout: Vec<(String, Option<usize>)>,
    /// The current object's text for each of `names`.
    cells: Vec<String>,
    times: Times,
    warnings: Vec<String>,
}

impl<'a> JsonLines<'a> {
    pub(super) fn new(lines: Lines<'static>, recording: &'a Recording) -> Self {
        let members = Members {
            recording,
            names: Vec::new(),
            places: Places::default(),
            layout: Vec::new(),
            cells: Vec::new(),
            times: Times::new(None, b','),
            warnings: Vec::new(),
        };
        Self { lines, members }
    }
}

impl Members<'_> {
    fn row(&mut self, line: &str, number: u64) -> Result<Row<'_>, String> {
        let Object(object) = serde_json::from_str(line).map_err(|error| {
            let message = error.to_string();
            let cause = message.rsplit_once(" at line").map_or(&message[..], |(cause, _)| cause);
            format!("found `{}`, expected one whole JSON object: {cause}", excerpt(line))
        })?;
        if !object.iter().map(|(name, _)| &*name.0).eq(self.layout.iter().map(|(name, _)| name)) {
            self.learn_layout(&object)?;
        }
        self.cells.iter_mut().for_each(String::clear);
        for ((name, value), (_, place)) in object.iter().zip(&self.layout) {
            if let Some(place) = *place {
                let text = text_of(value).ok_or_else(|| {
                    format!("{}: found `{}`, expected a number or text", name.0, excerpt(value))
                })?;
                self.cells[place].push_str(text.trim_ascii());
            }
        }
        let cell = |role: Role| self.places[role].map_or("", |place| &self.cells[place]);
        Ok(Row {
            number,
            time: self.times.read(cell(Role::Time))?,
            size: rows::size(cell(Role::Bytes), b',')?,
            tenant: cell(Role::Tenant),
            key: cell(Role::Key),
            cipher: cell(Role::Cipher),
            operation: cell(Role::Operation),
        })
    }

    fn learn_layout(&mut self, object: &[(Text<'_>, &RawValue)]) -> Result<(), String> {
        let chosen = &self.recording.columns;
        let (is_first, known) = (self.names.is_empty(), self.names.len());
        for (Text(name), _) in object {
            let could_have = |role: Role| match columns::chosen(chosen, role) {
                Some(Column::Named(wanted)) => names::same(name, wanted),
                Some(_) => false,
                None => role.goes_by(name),
            };
            let is_new = || !self.names.iter().any(|known| known == name);
            if is_first || (is_new() && ROLES.into_iter().any(could_have)) {
                self.names.push(name.to_string());
            }
        }
        if is_first || self.names.len() > known {
            self.assign_roles(is_first)?;
        }
        self.layout.clear();
        for (Text(name), _) in object {
            let mut used = ROLES.into_iter().filter_map(|role| self.places[role]);
            let place = used.find(|&place| self.names[place] == *name);
            if place.is_some() && self.layout.iter().any(|(_, earlier)| *earlier == place) {
                return Err(format!("`{}` is there twice", excerpt(name)));
            }
            self.layout.push((name.to_string(), place));
        }
        Ok(())
    }

    fn assign_roles(&mut self, is_first: bool) -> Result<(), String> {
        let chosen = &self.recording.columns;
        let (places, warnings) = roles::assign(chosen, &self.names)?;
        roles::require(&REQUIRED, &places, chosen, &self.names)?;
        let has_moved =
            |&role: &Role| self.places[role].is_some() && self.places[role] != places[role];
        if let Some(role) = ROLES.into_iter().find(has_moved).map(Role::name) {
            return Err(format!(
                "the {role} has another name than in the lines above; choose one with {}",
                columns::choice(role, "NAME")
            ));
        }
        if let Some(place) = places[Role::Time].filter(|_| is_first) {
            let unit = columns::unit_of(&self.names[place], self.recording.time_unit)?;
            self.times = Times::new(unit, b',');
        }
        (self.places, self.warnings) = (places, warnings);
        self.cells.resize(self.names.len(), String::new());
        Ok(())
    }
}

/// A number keeps the digits that it was written with. `None` for a list or an object.
fn text_of(value: &RawValue) -> Option<Cow<'_, str>> {
    match value.get() {
        "null" => Some("".into()),
        text if text.starts_with('"') && !text.bytes().any(|byte| byte == b'\\') => {
            Some(text[1..text.len() - 1].into())
        }
        text if text.starts_with('"') => serde_json::from_str(text).ok().map(|Text(text)| text),
        text => (!text.starts_with(['[', '{'])).then_some(text.into()),
    }
}

impl Rows for JsonLines<'_> {
    fn next(&mut self) -> Result<Option<Row<'_>>, String> {
        while self.lines.advance()? {
            let line = self.lines.text();
            if line.starts_with('{') || !(is_blank(line) || is_comment(line)) {
                // A file that was joined to another brings its byte-order mark along.
                let (line, number) = (line.trim_start_matches('\u{feff}'), self.lines.number());
                let row = self.members.row(line, number);
                return row.map(Some).map_err(|problem| self.lines.at(number, problem));
            }
        }
        // Any object may lack an optional member, but not all of them.
        let Members { places, recording, names, .. } = &self.members;
        let found = roles::require(&ROLES, places, &recording.columns, names);
        found.map(|()| None).map_err(|problem| format!("{}: {problem}", self.lines.name()))
    }

    fn name(&self) -> &str {
        self.lines.name()
    }

    fn warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.members.warnings)
    }
}

/// A string that is copied only if it has escapes.
#[derive(Deserialize)]
struct Text<'t>(#[serde(borrow)] Cow<'t, str>);

/// An object's members in order, unparsed, and with any name that is repeated.
struct Object<'t>(Vec<(Text<'t>, &'t RawValue)>);

impl<'t> Deserialize<'t> for Object<'t> {
    fn deserialize<D: Deserializer<'t>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::with_capacity(8)))
    }
}

impl<'t> Visitor<'t> for Object<'t> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'t>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}
