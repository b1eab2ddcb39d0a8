//! Which of the wheel's modules and definitions an operation touches.

use super::values::{Kind, Value, World};
use crate::package::{Mro, Object};
use crate::report::Reached;

impl<'a> World<'a> {
    pub fn note_reached(self, value: &Value<'a>, reached: &mut Reached) {
        if let Kind::Module(module) = value.kind
            && self.owns(module)
        {
            reached.modules.insert(module.to_owned());
        }
        let name = |object: Object<'a>| {
            let module = self.defines(object).then(|| self.package.module_by_id(object.module))?;
            Some((module.name.to_owned(), object.local_name(module.bindings())?))
        };
        reached.definitions.extend(value.definition.and_then(name));
        let (class, is_made) = match value.kind {
            Kind::Instance { class, is_exact } => (class, is_exact),
            Kind::Initializer { class, .. } => (class, true),
            _ => return,
        };
        let Some(mro) = Mro::of(self.package, class) else { return };
        // The user's own class stands for the nearest of its bases that is the wheel's.
        let class = mro.classes.iter().find_map(|(_, class)| name(*class));
        let constructor = mro.definitions("__init__").next().filter(|_| is_made);
        reached.definitions.extend(class.clone().into_iter().chain(constructor.and_then(name)));
        reached.instances.extend(class);
    }
}
