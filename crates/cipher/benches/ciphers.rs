//! Prints the cycles a byte of every cipher on every back end, on one thread.
//!
//! Virtual machines hide the cycle counter, and the time-stamp counter does not follow the core's
//! clock. So the clock is measured: a chain of dependent 64-bit multiplications takes 3 cycles
//! each on x86-64 cores from AMD Zen and Intel Nehalem on, apart from Intel's small cores.
//! All cases take turns, and the best of many short runs counts, which sheds other load.

use std::hint::black_box;
use std::io::Cursor;
use std::time::{Duration, Instant};

use wbsim_cipher::{Algorithm, Backend, Cipher, Direction, TableWriter, WhiteBox};

const KEY: [u8; 16] = *b"a benchmark key.";
const BULK_BLOCKS: usize = 384;
const CHAIN: u32 = 30_000;
const CYCLES_PER_MULTIPLICATION: f64 = 3.0;

struct Case {
    work: Box<dyn FnMut()>,
    best: Duration,
}

impl Case {
    fn new(work: impl FnMut() + 'static) -> Self {
        Self { work: Box::new(work), best: Duration::MAX }
    }

    fn blocks(cipher: Cipher, direction: Direction, blocks: usize) -> Self {
        let mut data = data(cipher.params().algorithm(), blocks);
        Self::new(move || cipher.apply(direction, black_box(&mut data)).unwrap())
    }

    fn time(&mut self) {
        // The first run fills the caches.
        (self.work)();
        let start = Instant::now();
        (self.work)();
        self.best = self.best.min(start.elapsed());
    }
}

/// A line of the output: a figure for each cipher that has one.
struct Row {
    title: String,
    cases: Vec<Option<Case>>,
    figure: fn(Algorithm, f64, f64) -> f64,
}

impl Row {
    fn new(
        title: String,
        figure: fn(Algorithm, f64, f64) -> f64,
        case: impl Fn(Algorithm) -> Option<Case>,
    ) -> Self {
        Self { title, cases: Algorithm::ALL.iter().copied().map(case).collect(), figure }
    }
}

fn data(algorithm: Algorithm, blocks: usize) -> Vec<u8> {
    let mut data: Vec<u8> =
        (0..blocks * algorithm.block_bytes()).map(|i| (i % 251) as u8).collect();
    Cipher::new(algorithm, &KEY).encrypt(&mut data).unwrap();
    data
}

fn cycles_per_byte(algorithm: Algorithm, seconds: f64, hertz: f64) -> f64 {
    seconds * hertz / (BULK_BLOCKS * algorithm.block_bytes()) as f64
}

fn gigabits(algorithm: Algorithm, seconds: f64, _: f64) -> f64 {
    (8 * BULK_BLOCKS * algorithm.block_bytes()) as f64 / seconds / 1e9
}

fn nanoseconds(_: Algorithm, seconds: f64, _: f64) -> f64 {
    seconds * 1e9
}

fn white_box(algorithm: Algorithm) -> Option<Case> {
    (algorithm.element_bytes() <= 2).then(|| {
        let (cipher, mut file) = (Cipher::new(algorithm, &KEY), Vec::new());
        TableWriter::new(&cipher, Direction::Encrypt).unwrap().write(&mut file).unwrap();
        let tables = WhiteBox::open(Cursor::new(file)).unwrap();
        let mut data = data(algorithm, BULK_BLOCKS);
        Case::new(move || tables.apply(black_box(&mut data)).unwrap())
    })
}

fn rows() -> Vec<Row> {
    let mut rows = Vec::new();
    for &backend in Backend::ALL.iter().filter(|backend| backend.is_available()) {
        for &direction in Direction::ALL {
            let title = format!("{} {}, cycles/byte", backend.name(), direction.name());
            rows.push(Row::new(title, cycles_per_byte, |algorithm| {
                let cipher = Cipher::new(algorithm, &KEY).with_backend(backend).unwrap();
                Some(Case::blocks(cipher, direction, BULK_BLOCKS))
            }));
        }
    }
    rows.push(Row::new("tables encrypt, cycles/byte".into(), cycles_per_byte, white_box));
    for &direction in Direction::ALL {
        let case = |blocks| move |a| Some(Case::blocks(Cipher::new(a, &KEY), direction, blocks));
        let name = direction.name();
        rows.push(Row::new(format!("{name}, Gbit/s"), gigabits, case(BULK_BLOCKS)));
        rows.push(Row::new(format!("{name} 4 blocks, ns"), nanoseconds, case(4)));
    }
    rows.push(Row::new("set a key, ns".into(), nanoseconds, |algorithm| {
        Some(Case::new(move || drop(black_box(Cipher::new(algorithm, black_box(&KEY))))))
    }));
    rows
}

fn main() {
    let mut clock = Case::new(|| {
        black_box((0..CHAIN).fold(black_box(3u64), |x, _| x.wrapping_mul(x)));
    });
    let mut rows = rows();
    // `cargo test --benches` does not pass the flag, and only wants to see it run.
    let seconds = if std::env::args().any(|argument| argument == "--bench") { 8 } else { 0 };
    let end = Instant::now() + Duration::from_secs(seconds);
    loop {
        for row in &mut rows {
            clock.time();
            row.cases.iter_mut().flatten().for_each(Case::time);
        }
        if Instant::now() >= end {
            break;
        }
    }
    let hertz = f64::from(CHAIN) * CYCLES_PER_MULTIPLICATION / clock.best.as_secs_f64();
    let default = Cipher::new(Algorithm::Spnbox8, &KEY).backend().name();
    println!("Core clock {:.2} GHz; {default} unless a row names its back end\n", hertz / 1e9);
    let names: String = Algorithm::ALL.iter().map(|algorithm| format!("{algorithm:>11}")).collect();
    println!("{:32}{names}", "");
    for Row { title, cases, figure } in rows {
        let cell = |(&algorithm, case): (&Algorithm, Option<Case>)| match case {
            Some(case) => format!("{:11.2}", figure(algorithm, case.best.as_secs_f64(), hertz)),
            None => format!("{:>11}", "-"),
        };
        println!("{title:32}{}", Algorithm::ALL.iter().zip(cases).map(cell).collect::<String>());
    }
}
