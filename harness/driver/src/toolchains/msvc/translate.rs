//! Rewrites clang-cl's `/O`, `/D` and `/permissive` as the options that they stand for.

use options::{Arg, Args, Opt as O};
use triple::Arch;

use crate::toolchain::ToolchainContext;

pub fn translate(context: &ToolchainContext) -> Option<Args> {
    let has_hash = |arg: &Arg| arg.value().contains('#');
    if !context.args.peek_has([O::_SLASH_O, O::_SLASH_permissive, O::_SLASH_permissive_])
        && !context.args.peek_all(O::D).any(has_hash)
    {
        return None;
    }
    Some(rewrite(context, true))
}

/// `keeps_others` is false for HIP's device, which adds the written arguments itself and so has each `-D` twice.
pub fn rewrite(context: &ToolchainContext, keeps_others: bool) -> Args {
    let last_level =
        context.args.peek_all(O::_SLASH_O).rev().find_map(|arg| Some((arg, get_levels(arg.value()).last()?)));
    let mut translated = Args::default();
    for arg in context.args.iter() {
        match arg.opt() {
            O::_SLASH_O => {
                let level =
                    last_level.filter(|(last, _)| last.same(arg) || is_repeated(last, arg)).map(|(_, index)| index);
                optimizations(arg, level, context.triple.arch() != Arch::X86_64, &mut translated);
            }
            // cl takes `#` for `=`, since `=` is awkward in batch files.
            O::D if arg.value().split('=').next().is_some_and(|name| name.contains('#')) => {
                translated.push(arg.derive(O::D, [arg.value().replacen('#', "=", 1)]));
            }
            O::_SLASH_permissive => {
                translated.extend([O::_SLASH_Zc_twoPhase_, O::fno_operator_names].map(|opt| arg.derive_flag(opt)))
            }
            O::_SLASH_permissive_ => {
                translated.extend([O::_SLASH_Zc_twoPhase, O::foperator_names].map(|opt| arg.derive_flag(opt)))
            }
            other if keeps_others || other == O::D => translated.push(arg.clone()),
            _ => {}
        }
    }
    translated
}

/// clang knows the last level by the address of its letter, which all uses of a flag such as `/O2` share.
fn is_repeated(last: &Arg, arg: &Arg) -> bool {
    arg.opt_as_written() == last.opt_as_written() && arg.opt_as_written() != O::_SLASH_O
}

/// The positions of the letters that set a whole level. Only the command's last counts.
fn get_levels(letters: &str) -> impl Iterator<Item = usize> {
    letters
        .match_indices(['1', '2', 'x', 'd'])
        .map(|(index, _)| index)
        .filter(|&index| !letters[..index].ends_with('b'))
}

fn optimizations(arg: &Arg, level: Option<usize>, chooses_frame_pointer: bool, out: &mut Args) {
    let mut letters = arg.value().char_indices().peekable();
    while let Some((index, letter)) = letters.next() {
        let mut off = || letters.next_if(|&(_, next)| next == '-').is_some();
        match letter {
            '1' | '2' | 'x' | 'd' if level != Some(index) => arg.claim(),
            'd' => out.push(arg.derive_flag(O::O0)),
            '1' | '2' | 'x' => {
                out.extend((letter != '1').then(|| arg.derive_flag(O::fbuiltin)));
                out.push(arg.derive(O::O, [if letter == '1' { "s" } else { "3" }]));
                let omits = chooses_frame_pointer && !out.peek_has(O::fno_omit_frame_pointer);
                out.extend(omits.then(|| arg.derive_flag(O::fomit_frame_pointer)));
                out.extend((letter != 'x').then(|| arg.derive_flag(O::ffunction_sections)));
            }
            'b' => match letters.next_if(|(_, next)| next.is_ascii_digit()).map(|(_, digit)| digit) {
                Some('0') => out.push(arg.derive_flag(O::fno_inline)),
                Some('1') => out.push(arg.derive_flag(O::finline_hint_functions)),
                Some('2' | '3') => out.push(arg.derive_flag(O::finline_functions)),
                _ => {}
            },
            'i' => out.push(arg.derive_flag(if off() { O::fno_builtin } else { O::fbuiltin })),
            's' => out.push(arg.derive(O::O, ["s"])),
            't' => out.push(arg.derive(O::O, ["3"])),
            'y' if chooses_frame_pointer => {
                out.push(arg.derive_flag(if off() { O::fno_omit_frame_pointer } else { O::fomit_frame_pointer }))
            }
            'y' | 'g' => arg.claim(),
            _ => {}
        }
    }
}
