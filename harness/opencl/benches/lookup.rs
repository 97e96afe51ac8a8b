//! What a name costs: a miss, a hit, making one builtin's overloads, and making them all up front.

use divan::counter::ItemsCount;
use divan::{Bencher, black_box};
use drivecheck_opencl::{Builtin, Environment, Overload, Version};

/// Names from ordinary kernels. Several share their first letters with a builtin.
const MISSES: [&str; 8] = ["i", "index", "result", "matrix_multiply", "count", "value", "get_pixel", "scale"];

fn main() {
    divan::main();
}

#[divan::bench(sample_size = 1000)]
fn eight_misses(bencher: Bencher) {
    bencher.counter(ItemsCount::new(MISSES.len())).bench(|| black_box(&MISSES).map(Builtin::find));
}

#[divan::bench(sample_size = 1000)]
fn one_hit() -> Option<Builtin> {
    Builtin::find(black_box("get_global_id"))
}

#[divan::bench(sample_size = 1000)]
fn lazily_for_a_tiny_kernel(bencher: Bencher) {
    let environment = Environment::spir64(Version(200));
    bencher.bench(|| Builtin::find(black_box("sin")).map(|builtin| builtin.overloads(&environment)));
}

#[divan::bench(sample_count = 20)]
fn everything_up_front(bencher: Bencher) {
    let environment = Environment::spir64(Version(200));
    bencher.bench(|| Builtin::all().flat_map(|builtin| builtin.overloads(&environment)).collect::<Vec<Overload>>());
}
