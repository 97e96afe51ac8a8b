//! The body of the host's stub for a CUDA kernel, under the launch protocol that needs no declarations.

use std::fmt::Write;

use opencl::Type;

use super::definition::Names;
use crate::invocation::Invocation;

pub const DECLARATIONS: &str = "\ndeclare i32 @cudaSetupArgument(ptr, i64, i64)\n\ndeclare i32 @cudaLaunch(ptr)\n";

/// Stands for the last block, which takes its number only after the branches to it are written.
const END: &str = "%<end>";

/// Everything between the stores of the parameters, which are in `slots`, and `ret`.
pub fn stub(invocation: &Invocation, symbol: &str, slots: &[(String, &Type)], names: &mut Names) -> String {
    let (mut text, mut blocks, mut offset) = (String::new(), vec![names.entry.clone()], 0_u32);
    let label = |block: &str, from: &str| format!("\n{:49} ; preds = {from}\n", format!("{}:", &block[1..]));
    for (slot, kind) in slots {
        let size = invocation.alignment(kind);
        let [status, is_zero, next] = ["", "", "setup.next"].map(|name| names.fresh(name));
        offset = offset.next_multiple_of(size);
        let _ = writeln!(text, "  {status} = call i32 @cudaSetupArgument(ptr {slot}, i64 {size}, i64 {offset})");
        let _ = writeln!(text, "  {is_zero} = icmp eq i32 {status}, 0\n  br i1 {is_zero}, label {next}, label {END}");
        text += &label(&next, &blocks[0]);
        blocks.insert(0, next);
        offset += size;
    }
    let _ = writeln!(text, "  {} = call i32 @cudaLaunch(ptr {symbol})\n  br label {END}", names.fresh(""));
    let end = names.fresh("setup.end");
    text.replace(END, &end) + &label(&end, &blocks.join(", "))
}
