// SPDX-License-Identifier: BSD-2-Clause
// The kinds of name and argument that Rust has. rules.mk builds it.
mod net {
    #[inline(never)]
    pub fn open(port: u16, host: &str, sizes: &[u32]) -> i64 {
        -(port as i64) - host.len() as i64 - sizes[0] as i64
    }
}

mod disk {
    #[inline(never)]
    pub fn open(path: &str, rate: f64) -> &str {
        &path[rate as usize..]
    }
}

struct Cart {
    items: i32,
}

trait Priced {
    fn price(&self) -> i32;
}

impl Cart {
    #[inline(never)]
    fn add(&mut self, k: i32) {
        self.items += k;
    }
}

impl Priced for Cart {
    #[inline(never)]
    fn price(&self) -> i32 {
        2 * self.items
    }
}

#[inline(never)]
fn same<T>(k: T) -> T {
    k
}

fn main() {
    let mut cart = Cart { items: 1 };

    // Copies, since an old kernel cannot read a page that the program has not touched.
    net::open(80, &String::from("localhost")[..5], &vec![3, 4]);
    disk::open(&String::from("/etc"), 1.5);
    cart.add(same(2i32) + same(3u8) as i32);
    cart.price();
}
