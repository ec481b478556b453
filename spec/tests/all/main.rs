mod exported;
mod language;
mod shrinking;
mod specs;
