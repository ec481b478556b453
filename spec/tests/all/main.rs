mod exported;
mod figures;
mod language;
mod shrinking;
mod specs;
