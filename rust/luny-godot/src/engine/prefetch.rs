//! Has the processor fetch a host before it is needed.
//!
//! A host and its behaviour take about a page of memory, and processors do not guess across pages. Without a hint,
//! a crowd spends about half of a move waiting.
#![allow(unsafe_code)]

use super::binds::Placed;

/// Where the position, its flags and the links to tree and canvas are in a release build of Godot 4.6 for x86-64
/// Linux, in bytes from the start of the node. Where they are wrong, the hint is only wasted.
const IN_2D: [usize; 5] = [0x1b8, 0x2f8, 0x366, 0x3f0, 0x430];
const IN_3D: [usize; 5] = [0x1b8, 0x360, 0x39c, 0x3f8, 0x424];

#[inline(always)]
pub(super) fn prefetch(node: Placed) {
    for offset in if node.is_node_2d() { IN_2D } else { IN_3D } {
        hint(node.address().wrapping_add(offset));
    }
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn hint(address: usize) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    // SAFETY: every x86-64 processor has the instruction. It reads nothing, and cannot fault on any address.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(std::ptr::without_provenance(address)) }
}

#[cfg(not(target_arch = "x86_64"))]
fn hint(_address: usize) {}
