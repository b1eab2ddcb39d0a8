//! One file of a module, and its symbols, which for an unchanged file wait until they are needed.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::equality::same_class;
use super::layout::Role;
use crate::python::interface::symbols::{Definition, Module};
use crate::python::{self, ModuleName};

#[derive(Clone)]
pub struct ModuleFile {
    pub path: String,
    pub name: ModuleName,
    pub role: Role,
    pub symbols: Symbols,
}

/// The symbols of a file, or why there are none.
type Parsed = Result<Arc<Module>, String>;

#[derive(Clone)]
pub enum Symbols {
    Parsed(Parsed),
    /// Both sides have the file, and share this.
    Unchanged(Arc<Source>),
}

pub struct Source {
    name: ModuleName,
    /// Given up when they are parsed.
    bytes: Mutex<Option<Vec<u8>>>,
    parsed: OnceLock<Parsed>,
    pub(super) mentions_getattr: bool,
}

impl Symbols {
    pub fn parse(bytes: &[u8], name: &ModuleName) -> Parsed {
        python::analyze(bytes, name, |index| Arc::new(index.symbols()))
    }

    pub fn unchanged(bytes: &[u8], name: &ModuleName) -> Self {
        Self::Unchanged(Arc::new(Source {
            name: name.clone(),
            bytes: Mutex::new(Some(bytes.to_vec())),
            parsed: OnceLock::new(),
            mentions_getattr: python::syntax::skim::has_word(bytes, "__getattr__"),
        }))
    }

    pub fn get(&self) -> Result<&Arc<Module>, &str> {
        let parsed = match self {
            Self::Parsed(parsed) => parsed,
            Self::Unchanged(source) => source.parsed.get_or_init(|| {
                let bytes = source.bytes.lock().unwrap_or_else(PoisonError::into_inner).take();
                Self::parse(&bytes.unwrap_or_default(), &source.name)
            }),
        };
        parsed.as_ref().map_err(String::as_str)
    }

    /// Stores only once each class that the new version of the file defines alike.
    pub fn share_with(&mut self, new: &Self) {
        let (Self::Parsed(Ok(old)), Self::Parsed(Ok(new))) = (self, new) else { return };
        for (name, symbol) in Arc::get_mut(old).into_iter().flat_map(|old| &mut old.names) {
            if let Definition::Class(old) = &mut symbol.definition
                && let Some(Definition::Class(new)) = new.names.get(name).map(|it| &it.definition)
                && same_class(old, new)
            {
                old.share(new);
            }
        }
    }

    pub fn is_unchanged(&self) -> bool {
        matches!(self, Self::Unchanged(_))
    }

    /// False only if the file is still unparsed, and a search of its text for words finds nothing.
    /// Python reads some other characters as ASCII letters, so a text that has any is not searched.
    pub fn may_mention(&self, search: impl FnOnce(&[u8]) -> bool) -> bool {
        let Self::Unchanged(source) = self else { return true };
        let bytes = source.bytes.lock().unwrap_or_else(PoisonError::into_inner);
        bytes.as_deref().is_none_or(|bytes| !bytes.is_ascii() || search(bytes))
    }
}
