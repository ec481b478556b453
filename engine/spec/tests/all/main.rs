mod exported;
mod figures;
mod full_size;
mod killers;
mod language;
mod shrinking;
mod specs;
