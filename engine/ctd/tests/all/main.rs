mod generating;
mod language;
mod scripts;
mod translating;
