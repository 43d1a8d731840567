//! Which column of a log, or which member of a JSON object, has which role.

use crate::error::excerpt;
use crate::names;
use crate::recorded::columns::{self, Chosen, Column, Places, Role};

pub(super) const REQUIRED: [Role; 2] = [Role::Time, Role::Bytes];
pub(super) const ROLES: [Role; 6] =
    [Role::Time, Role::Bytes, Role::Tenant, Role::Key, Role::Cipher, Role::Operation];

/// The columns that could have a role.
pub(super) fn candidates<S: AsRef<str>>(role: Role, chosen: &Chosen, names: &[S]) -> Vec<usize> {
    match columns::chosen(chosen, role) {
        Some(column) => column.places(names),
        None => columns::places(names, |name| role.goes_by(name)),
    }
}

/// The columns of all roles that have one, and warnings of columns that may have been meant.
pub(super) fn assign(chosen: &Chosen, names: &[String]) -> Result<(Places, Vec<String>), String> {
    let (mut places, mut warnings) = (Places::default(), Vec::new());
    for role in ROLES {
        let (found, name) = (candidates(role, chosen, names), role.name());
        let mut own = found.clone();
        own.retain(|&place| names::same(&names[place], name));
        let quoted = found.iter().map(|&place| format!("`{}`", excerpt(&names[place])));
        let choices = quoted.collect::<Vec<String>>().join(" or ");
        places[role] = match (&found[..], &own[..]) {
            ([], _) => None,
            ([only], _) => Some(*only),
            (_, [own]) => {
                warnings.push(format!(
                    "the {name} could be {choices}; taking `{}`, unless {} says otherwise",
                    names[*own],
                    columns::choice(name, "NAME")
                ));
                Some(*own)
            }
            (&[first, second, ..], _) if names[first] == names[second] => {
                let twice = excerpt(&names[first]);
                return Err(format!(
                    "`{twice}` is there twice; choose one with {}",
                    columns::choice(name, "NUMBER")
                ));
            }
            _ => {
                return Err(format!(
                    "the {name} could be {choices}; choose one by name or by number with {}",
                    columns::choice(name, "NAME")
                ));
            }
        };
    }
    for role in ROLES.into_iter().filter(|&role| places[role].is_none()) {
        let unused = (0..names.len()).filter(|&place| !places.uses(place));
        let near = names::nearest(role.name(), unused.map(|place| names[place].as_str()));
        if let Some(near) = near.filter(|_| columns::chosen(chosen, role).is_none()) {
            let (near, role) = (excerpt(near), role.name());
            warnings.push(format!(
                "ignoring `{near}`; if it is the {role}, give {}",
                columns::choice(role, &near)
            ));
        }
    }
    Ok((places, warnings))
}

/// Refuses a log in which one of these roles has no column, if it is required or was chosen.
pub(super) fn require(
    roles: &[Role],
    places: &Places,
    chosen: &Chosen,
    names: &[String],
) -> Result<(), String> {
    for &role in roles.iter().filter(|&&role| places[role].is_none()) {
        let wanted = columns::chosen(chosen, role).filter(|&column| *column != Column::Unused);
        if wanted.is_some() || REQUIRED.contains(&role) {
            return Err(columns::missing(role, wanted, names));
        }
    }
    Ok(())
}
