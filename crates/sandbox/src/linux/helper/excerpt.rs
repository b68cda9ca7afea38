//! The two ends of a stream of any length.

const KEPT: usize = 8 << 10;

#[derive(Default)]
pub struct Excerpt {
    head: Vec<u8>,
    tail: Vec<u8>,
    cut: bool,
}

impl Excerpt {
    pub fn push(&mut self, bytes: &[u8]) {
        let (head, tail) = bytes.split_at(bytes.len().min(KEPT - self.head.len()));
        self.head.extend(head);
        self.tail.extend(tail);
        if self.tail.len() > 2 * KEPT {
            self.tail.drain(..self.tail.len() - KEPT);
            self.cut = true;
        }
    }

    pub fn into_bytes(mut self) -> Vec<u8> {
        if self.cut {
            self.head.extend(b"\n...\n");
        }
        self.head.append(&mut self.tail);
        self.head
    }
}
