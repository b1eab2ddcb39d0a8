//! A tree's pyproject.toml. A value of the wrong type counts as missing.

use toml::Value;

#[derive(Default)]
pub struct Pyproject(toml::Table);

impl Pyproject {
    pub fn parse(text: &str) -> Result<Self, toml::de::Error> {
        toml::from_str(text).map(Self)
    }

    pub fn get(&self, dotted_key: &str) -> Option<&Value> {
        let mut keys = dotted_key.split('.');
        let first = self.0.get(keys.next()?)?;
        keys.try_fold(first, |table, key| table.get(key))
    }

    pub fn strings(&self, dotted_key: &str) -> impl Iterator<Item = &str> + use<'_> {
        strings(self.get(dotted_key))
    }

    pub fn string(&self, dotted_key: &str) -> Option<&str> {
        self.get(dotted_key)?.as_str()
    }

    pub fn flag(&self, dotted_key: &str) -> Option<bool> {
        self.get(dotted_key)?.as_bool()
    }

    pub fn items(&self, dotted_key: &str) -> impl Iterator<Item = &Value> + use<'_> {
        self.get(dotted_key).and_then(Value::as_array).into_iter().flatten()
    }

    /// The top-level module of the build backend that it names.
    pub fn backend(&self) -> Option<&str> {
        self.string("build-system.build-backend")?.split(['.', ':']).next()
    }

    /// Each top-level table of hatch.toml replaces the one of its name under `tool.hatch`.
    pub fn add_hatch_toml(&mut self, hatch_toml: Self) {
        let hatch = ["tool", "hatch"].into_iter().try_fold(&mut self.0, |table, key| {
            table.entry(key).or_insert(toml::Table::new().into()).as_table_mut()
        });
        if let Some(hatch) = hatch {
            hatch.extend(hatch_toml.0);
        }
    }
}

/// The keys and values of a table of strings.
pub fn pairs(value: Option<&Value>) -> impl Iterator<Item = (&str, &str)> {
    let table = value.and_then(Value::as_table);
    table.into_iter().flatten().filter_map(|(key, value)| Some((key.as_str(), value.as_str()?)))
}

/// A string, or those of a list.
pub fn strings(value: Option<&Value>) -> impl Iterator<Item = &str> {
    let items = match value {
        Some(Value::Array(items)) => &items[..],
        Some(one) => std::slice::from_ref(one),
        None => &[],
    };
    items.iter().filter_map(Value::as_str)
}
