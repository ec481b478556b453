//! The parent of `vertex` in a tree of `vertices`, whose root is 0. A parent comes before its child.

/// A spine of root n, with a chain of root n on each vertex: defeats square-root methods, and
/// splitting by depth in place of size.
pub fn root_n_chains(vertex: usize, vertices: usize) -> usize {
    let chain = vertices.isqrt().max(1);
    vertex - if vertex.is_multiple_of(chain) { chain } else { 1 }
}

/// Defeats too few levels for light edges or centroids, and costly merging at each.
pub fn binary(vertex: usize, _vertices: usize) -> usize {
    k_ary(vertex, 2)
}

/// Two levels of root n children: defeats a split into high and low degrees.
pub fn wide(vertex: usize, vertices: usize) -> usize {
    k_ary(vertex, vertices.isqrt().max(1))
}

pub fn k_ary(vertex: usize, children: usize) -> usize {
    (vertex - 1) / children
}

/// A path that ends in a star: defeats walking up from each leaf.
pub fn broom(vertex: usize, vertices: usize) -> usize {
    (vertex - 1).min(vertices / 2)
}

/// A path with a leaf on each vertex, in turn before and after the path's next: defeats taking the
/// first or the last child for the heavy one.
pub fn comb(vertex: usize, _vertices: usize) -> usize {
    match (vertex - 1) / 2 {
        0 => 0,
        level => 2 * level - level % 2,
    }
}

/// A path with a leaf now and then: defeats too few levels of jumps, which a bare path may forgive.
pub fn long_spine(vertex: usize, _vertices: usize) -> usize {
    vertex - 1 - usize::from(vertex % 16 == 1 && vertex > 1)
}

/// A path whose root is in the middle: defeats taking one end of a query for the other's ancestor.
pub fn two_arms(vertex: usize, _vertices: usize) -> usize {
    vertex.saturating_sub(2)
}
