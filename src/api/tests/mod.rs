mod classes;
mod limits;
mod model;
mod rules;
mod support;
mod telling;
mod types;
