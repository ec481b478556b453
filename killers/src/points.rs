//! `count` points with coordinates in `0..=most`. They differ wherever there is ample room.

use hardcase_core::Source;

pub type Point = [i64; 2];

fn turned([x, y]: Point) -> Point {
    [-y, x]
}

fn are_coprime(one: i64, other: i64) -> bool {
    if other == 0 { one == 1 } else { are_coprime(other, one % other) }
}

/// The closed walk along `steps`, and then along the same turned by each right angle.
fn closed_walk(steps: &[Point], scale: i64) -> Vec<Point> {
    let turns = (0..4).flat_map(|turns| {
        steps.iter().map(move |&step| (0..turns).fold(step, |step, _| turned(step)))
    });
    let mut place = [steps.iter().map(|[_, y]| y * scale).sum(), 0];
    let moved = turns.map(|[x, y]| {
        place = [place[0] + x * scale, place[1] + y * scale];
        place
    });
    moved.collect()
}

/// Fills up with points near the centre of a figure of this `width`.
fn filled(mut points: Vec<Point>, width: i64, count: usize, source: &mut Source) -> Vec<Point> {
    points.truncate(count);
    let inner = |source: &mut Source| [(); 2].map(|()| source.even(width / 3..=width - width / 3));
    points.extend(source.repeat(count - points.len(), inner));
    points
}

/// As many corners as fit, anticlockwise, with the rest inside: defeats gift wrapping, work for each
/// pair of corners, and short arrays for the hull.
pub fn convex_position(most: i64, count: usize, source: &mut Source) -> Vec<Point> {
    let corners = convex_corners(most, count);
    let scale = most / corners.iter().map(|&[x, _]| x).max().unwrap_or(1);
    let corners = corners.into_iter().map(|corner| corner.map(|own| own * scale));
    filled(corners.collect(), most, count, source)
}

/// The smallest round polygon with at least `count` corners, or the largest that fits. It is as
/// wide as it is high.
pub fn convex_corners(most: i64, count: usize) -> Vec<Point> {
    let by_length = (1..).flat_map(|length: i64| (0..length).map(move |y| [length - y, y]));
    let mut width = 0;
    let fits = |&[x, y]: &Point| (x + y <= most - width).then(|| width += x + y).is_some();
    let primitive = by_length.filter(|&[x, y]| are_coprime(x, y));
    let mut steps = Vec::from_iter(primitive.take(count.div_ceil(4)).take_while(fits));
    steps.sort_by(|[x, y], [other_x, other_y]| (y * other_x).cmp(&(other_y * x)));
    closed_walk(&steps, 1)
}

/// On the diagonal: defeats a hull with no area, and a slope that is rounded.
pub fn collinear(most: i64, count: usize, source: &mut Source) -> Vec<Point> {
    vertical_line(most, count, source).into_iter().map(|[_, y]| [y, y]).collect()
}

/// Defeats a sweep or a split by x alone, and division by a difference of x.
pub fn vertical_line(most: i64, count: usize, source: &mut Source) -> Vec<Point> {
    let step = (most / (count as i64 - 1).max(1)).max(1);
    let mut points =
        Vec::from_iter((0..count as i64).map(|place| [most, (most - place * step).max(0)]));
    source.shuffle(&mut points);
    points
}

/// Along the four sides of the square: defeats a hull that keeps or drops collinear points wrongly.
pub fn on_the_border(most: i64, count: usize, source: &mut Source) -> Vec<Point> {
    let each = (count.div_ceil(4) as i64).min(most);
    let mut points = closed_walk(&vec![[1, 0]; each as usize], most / each.max(1));
    source.shuffle(&mut points);
    filled(points, most, count, source)
}

/// A large square with two points by each side, one just outside and one just inside. Their cross
/// products are 1 and -1, out of products as large as can be: defeats floating point.
pub fn nearly_collinear(most: i64, count: usize, source: &mut Source) -> Vec<Point> {
    let (mut long, mut short) = (1_i64, 1_i64);
    while long.saturating_mul(2).saturating_add(short) <= most {
        (long, short) = (long + short, long);
    }
    let rest = long - short;
    let steps = [[rest, short - rest], [short - rest, 2 * rest - short], [rest, short - rest]];
    let mut points = if rest > 2 { closed_walk(&steps, 1) } else { Vec::new() };
    points = filled(points, (long + short).min(most), count, source);
    source.shuffle(&mut points);
    points
}
