mod exported;
mod figures;
mod full_size;
mod language;
mod shrinking;
mod specs;
