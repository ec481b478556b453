//! Running out of memory as an ordinary error. Rust's own answer is an abort with a backtrace.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

const WORDS: &str = "hardcase ran out of memory; ask for a smaller --size or fewer --jobs, lower \
    the input's limits, or raise `ulimit -v`";

static PRINTS_JSON: AtomicBool = AtomicBool::new(false);

/// The system's allocator, which ends the process with status 2 where that fails.
pub struct Allocator;

impl Allocator {
    /// Makes the error go to stdout too, as the command's one JSON object.
    pub fn report_as_json(is_wanted: bool) {
        PRINTS_JSON.store(is_wanted, Relaxed);
    }
}

/// It must neither allocate nor lock.
fn or_exit(memory: *mut u8) -> *mut u8 {
    if !memory.is_null() {
        return memory;
    }
    let write = |file, parts: [&str; 3]| {
        for part in parts {
            // SAFETY: the pointer and the length are those of a live string.
            unsafe { libc::write(file, part.as_ptr().cast(), part.len() as _) };
        }
    };
    let (stdout, stderr) = (1, 2);
    write(stderr, ["error: ", WORDS, "\n"]);
    if PRINTS_JSON.load(Relaxed) {
        write(stdout, ["{\"error\":\"", WORDS, "\"}\n"]);
    }
    // SAFETY: it takes no pointer. The janitor ends whatever was started.
    unsafe { libc::_exit(2) }
}

// SAFETY: each method hands its arguments to `System` as they are, and returns its result.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        or_exit(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        or_exit(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        or_exit(unsafe { System.realloc(memory, layout, size) })
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        unsafe { System.dealloc(memory, layout) }
    }
}
