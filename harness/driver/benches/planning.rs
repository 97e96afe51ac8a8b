//! Prints the nanoseconds that it takes to plan its own arguments: on the disk, and then on a snapshot of it.

use std::hint::black_box;
use std::time::Instant;

use drivecheck_driver::{Profile, plan};
use host::{Disk, Host, Snapshot};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let profile = match std::env::var("REFCC_PROFILE") {
        Ok(file) => Profile::parse(&std::fs::read_to_string(file)?)?,
        Err(_) => Profile::default(),
    };
    let arguments = std::env::args().skip(1).filter(|argument| argument != "--bench");
    let argv: Vec<String> = ["clang".to_owned()].into_iter().chain(arguments).collect();
    plan(&argv, &Disk::default(), &profile)?;
    for host in [&Disk::default() as &dyn Host, &Snapshot::of(Disk::default())] {
        let (mut times, begun) = (Vec::new(), Instant::now());
        while times.len() < 5 || begun.elapsed().as_millis() < 300 {
            let start = Instant::now();
            drop(black_box(plan(&argv, host, &profile)));
            times.push(start.elapsed());
        }
        times.sort();
        println!("{}", times[times.len() / 2].as_nanos());
    }
    Ok(())
}
