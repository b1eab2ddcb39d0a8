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

    /// The keys and values of a table of strings.
    pub fn pairs(&self, dotted_key: &str) -> impl Iterator<Item = (&str, &str)> + use<'_> {
        let table = self.get(dotted_key).and_then(Value::as_table);
        table.into_iter().flatten().filter_map(|(key, value)| Some((key.as_str(), value.as_str()?)))
    }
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
