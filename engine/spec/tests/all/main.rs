mod exported;
mod figures;
mod full_size;
mod killers;
mod language;
mod promises;
mod shrinking;
mod specs;
