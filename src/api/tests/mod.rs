mod classes;
mod existence;
mod limits;
mod model;
mod rules;
mod support;
mod telling;
mod types;
