//! A class that two versions define alike is stored once.

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use super::symbols::{Class, Definition, Parameter, Writing};

#[derive(Debug, Clone)]
pub struct StoredClass {
    class: Arc<Class>,
    /// Set if `class` is the other version's.
    places: Option<Arc<Places>>,
}

/// What is this version's own: where the parts of the class stand, and how they are written.
#[derive(Debug, Default)]
struct Places {
    lines: Vec<u32>,
    writings: Vec<Writing>,
    /// Made if the class is asked about after all.
    restored: OnceLock<Class>,
}

impl From<Class> for StoredClass {
    fn from(class: Class) -> Self {
        Self { class: class.into(), places: None }
    }
}

impl Deref for StoredClass {
    type Target = Class;

    fn deref(&self) -> &Class {
        let Some(places) = &self.places else { return &self.class };
        places.restored.get_or_init(|| {
            let (mut lines, mut writings) = (places.lines.iter(), places.writings.iter());
            let mut class = Class::clone(&self.class);
            class.visit_places(
                &mut |line| *line = lines.next().copied().unwrap_or_default(),
                &mut |writing| *writing = writings.next().copied().unwrap_or_default(),
            );
            class
        })
    }
}

impl StoredClass {
    pub fn make_mut(&mut self) -> &mut Class {
        if self.places.is_some() {
            *self = Class::clone(self).into();
        }
        Arc::make_mut(&mut self.class)
    }

    /// Gives up all but its places for a class that says the same.
    pub fn share(&mut self, same: &Self) {
        let mut places = Places::default();
        self.make_mut()
            .visit_places(&mut |it| places.lines.push(*it), &mut |it| places.writings.push(*it));
        places.lines.shrink_to_fit();
        places.writings.shrink_to_fit();
        *self = Self { class: same.class.clone(), places: Some(places.into()) };
    }

    pub fn is_shared_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.class, &other.class)
    }
}

impl Class {
    /// Visits all that a comparison of two classes passes over.
    fn visit_places(
        &mut self,
        line: &mut dyn FnMut(&mut u32),
        writing: &mut dyn FnMut(&mut Writing),
    ) {
        let parameter = |parameter: &mut Parameter, line: &mut dyn FnMut(&mut u32)| {
            line(&mut parameter.line);
            parameter.deprecation.iter_mut().for_each(|it| line(&mut it.line));
        };
        self.fields.iter_mut().for_each(|field| parameter(&mut field.parameter, line));
        for symbol in self.members.values_mut() {
            line(&mut symbol.line);
            writing(&mut symbol.writing);
            symbol.deprecation.iter_mut().for_each(|it| line(&mut it.line));
            match &mut symbol.definition {
                Definition::Class(inner) => inner.make_mut().visit_places(line, writing),
                Definition::Function(function) => {
                    function.returns_line.iter_mut().for_each(&mut *line);
                    let overloads =
                        function.overloads.iter_mut().chain(&mut function.implementation);
                    let overloads = overloads.flat_map(|it| &mut Arc::make_mut(it).parameters);
                    function
                        .parameters
                        .iter_mut()
                        .chain(overloads)
                        .for_each(|it| parameter(it, line));
                }
                _ => {}
            }
        }
    }
}
