//! A log with a JSON object on each line. The names of the members serve as its columns.

use jiter::{Jiter, JiterError, Peek};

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

/// What came of reading an object as one like the last.
enum Fit<'l> {
    Filled,
    OtherLayout,
    /// A member with a role holds a list or an object.
    Nested {
        place: usize,
        value: &'l str,
    },
}

impl Members<'_> {
    fn row(&mut self, line: &str, number: u64) -> Result<Row<'_>, String> {
        let broken = |error: JiterError| {
            format!(
                "found `{}`, expected one whole JSON object: {}",
                excerpt(line),
                error.error_type
            )
        };
        loop {
            match self.fill_cells(line).map_err(broken)? {
                Fit::Filled => break,
                Fit::OtherLayout => self.learn_layout(&names_in(line).map_err(broken)?)?,
                Fit::Nested { place, value } => {
                    let (name, value) = (&self.names[place], excerpt(value));
                    return Err(format!("{name}: found `{value}`, expected a number or text"));
                }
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

    /// A number keeps the digits that it was written with.
    fn fill_cells<'l>(&mut self, line: &'l str) -> Result<Fit<'l>, JiterError> {
        self.cells.iter_mut().for_each(String::clear);
        let mut json = Jiter::new(line.as_bytes());
        let mut name = json.next_object()?;
        for (expected, place) in &self.layout {
            if name != Some(expected) {
                return Ok(Fit::OtherLayout);
            }
            let (kind, start) = (json.peek()?, json.current_index());
            match (*place, kind) {
                (Some(place), Peek::String) => {
                    self.cells[place].push_str(json.known_str()?.trim_ascii());
                }
                (None, _) | (_, Peek::Null) => json.known_skip(kind)?,
                (Some(place), _) => {
                    json.known_skip(kind)?;
                    let value = &line[start..json.current_index()];
                    if matches!(kind, Peek::Array | Peek::Object) {
                        return Ok(Fit::Nested { place, value });
                    }
                    self.cells[place].push_str(value);
                }
            }
            name = json.next_key()?;
        }
        if name.is_some() || self.names.is_empty() {
            return Ok(Fit::OtherLayout);
        }
        json.finish().map(|()| Fit::Filled)
    }

    fn learn_layout(&mut self, object: &[String]) -> Result<(), String> {
        let chosen = &self.recording.columns;
        let (is_first, known) = (self.names.is_empty(), self.names.len());
        for name in object {
            let could_have = |role: Role| match columns::chosen(chosen, role) {
                Some(Column::Named(wanted)) => names::same(name, wanted),
                Some(_) => false,
                None => role.goes_by(name),
            };
            let is_new = || !self.names.iter().any(|known| known == name);
            if is_first || (is_new() && ROLES.into_iter().any(could_have)) {
                self.names.push(name.clone());
            }
        }
        if is_first || self.names.len() > known {
            self.assign_roles(is_first)?;
        }
        self.layout.clear();
        for name in object {
            let mut used = ROLES.into_iter().filter_map(|role| self.places[role]);
            let place = used.find(|&place| self.names[place] == *name);
            if place.is_some() && self.layout.iter().any(|(_, earlier)| *earlier == place) {
                return Err(format!("`{}` is there twice", excerpt(name)));
            }
            self.layout.push((name.clone(), place));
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

/// In order, and with any that is repeated.
fn names_in(line: &str) -> Result<Vec<String>, JiterError> {
    let (mut json, mut names) = (Jiter::new(line.as_bytes()), Vec::new());
    let mut next = json.next_object()?;
    while let Some(name) = next {
        names.push(name.to_owned());
        json.next_skip()?;
        next = json.next_key()?;
    }
    json.finish().map(|()| names)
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
