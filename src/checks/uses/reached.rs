//! Which of the wheel's modules and definitions an operation touches.

use super::values::{Kind, Value, World};
use crate::package::Mro;
use crate::report::Reached;

impl<'a> World<'a> {
    pub fn note_reached(self, value: &Value<'a>, reached: &mut Reached) {
        if let Kind::Module(module) = value.kind
            && self.owns(module)
        {
            reached.modules.insert(module.to_owned());
        }
        let constructor = match value.kind {
            Kind::Instance { class, is_exact: true } | Kind::Initializer { class, .. } => {
                Mro::of(self.package, class).and_then(|mro| mro.definitions("__init__").next())
            }
            _ => None,
        };
        for object in value.definition.into_iter().chain(constructor) {
            if self.defines(object) {
                reached.definitions.insert(self.package.defined_name(object));
            }
        }
    }
}
