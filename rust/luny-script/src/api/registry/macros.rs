/// Defines blocks for both text and Rust. The doc comment is what completion and the reference show.
///
/// Functions start a chain. Methods continue one, and become a trait that Rust users import. A parameter is an
/// [`Expr`](crate::Expr), an [`Optional`](crate::Optional), a [`Name`](crate::Name), one of the lists
/// [`Values`](crate::Values), [`Actions`](crate::Actions) and [`Tasks`](crate::Tasks), or any other kind.
///
/// ```
/// use luny_script::{Expr, blocks, registry};
///
/// blocks! {
///     "Dice":
///     /// Twice the number.
///     "Double" | "Twice" fn double(number: Expr) -> Expr {
///         Expr::pure([number], |number: f64| Ok(number * 2.0))
///     }
/// }
///
/// blocks! {
///     "Dice": impl DiceBlocks for Expr {
///         /// Whether it is a six.
///         "IsSix" fn is_six(&self) -> Expr {
///             self.equals(6)
///         }
///     }
/// }
///
/// # fn main() {
/// assert_eq!(double(3).is_six().constant().unwrap().to_string(), "true");
/// assert_eq!(registry::find(None, "Twice")[0].signature(), "Double(number)");
/// # }
/// ```
#[macro_export]
macro_rules! blocks {
    ($topic:literal: $(impl $extension:ident for $receiver:ty {$(
        $(#[doc = $doc:literal])+
        $($name:literal)|+ fn $method:ident(&$this:ident $(, $param:ident: $kind:ty)* $(,)?) -> $returns:ty $body:block
    )+})+) => {$(
        #[doc = concat!("The blocks of the topic \"", $topic, "\" that continue from `", stringify!($receiver), "`.")]
        pub trait $extension {$(
            $(#[doc = $doc])+
            #[must_use = "a block does nothing until it is part of a script"]
            #[track_caller]
            fn $method(&self $(, $param: impl Into<$kind>)*) -> $returns;
        )+}

        impl $extension for $receiver {$(
            fn $method(&$this $(, $param: impl Into<$kind>)*) -> $returns {
                $(let $param: $kind = $param.into();)*
                $crate::registry::Typed::named($crate::registry::Typed::at($body, $crate::Span::caller()), [$($name),+][0])
            }
        )+}

        $crate::blocks!(@section $($crate::blocks!(
            @entry $topic, Some(<$receiver as $crate::registry::Typed>::KIND), [$($name),+], $method, [$($doc),+],
            ($($param: $kind),*) -> $returns,
            |receiver| <$receiver as $extension>::$method(&receiver?.to()? $(, $param?)*)
        )),+);
    )+};

    ($topic:literal: $(
        $(#[doc = $doc:literal])+
        $($name:literal)|+ fn $function:ident($($param:ident: $kind:ty),* $(,)?) -> $returns:ty $body:block
    )+) => {
        $(
            $(#[doc = $doc])+
            #[must_use = "a block does nothing until it is part of a script"]
            #[track_caller]
            pub fn $function($($param: impl Into<$kind>),*) -> $returns {
                $(let $param: $kind = $param.into();)*
                $crate::registry::Typed::named($crate::registry::Typed::at($body, $crate::Span::caller()), [$($name),+][0])
            }
        )+

        $crate::blocks!(@section $($crate::blocks!(
            @entry $topic, None, [$($name),+], $function, [$($doc),+], ($($param: $kind),*) -> $returns,
            |_receiver| $function($($param?),*)
        )),+);
    };

    (@section $($entry:expr),+) => {
        $crate::luny_core::inventory::submit!($crate::registry::Section(file!(), line!(), &[$($entry),+]));
    };

    (@entry $topic:literal, $kind_of_receiver:expr, [$($name:expr),+], $rust_name:ident, [$($doc:literal),+],
        ($($param:ident: $kind:ty),*) -> $returns:ty, |$receiver:ident| $call:expr
    ) => {
        $crate::registry::Entry {
            topic: $topic,
            receiver: $kind_of_receiver,
            names: &[$($name),+],
            rust_name: stringify!($rust_name),
            params: &[$($crate::registry::Param {
                name: stringify!($param),
                kind: <$kind as $crate::registry::Parameter>::EXPECTS,
                arity: <$kind as $crate::registry::Parameter>::ARITY,
            }),*],
            returns: <$returns as $crate::registry::Typed>::KIND,
            doc_lines: &[$($doc),+],
            build: |$receiver, _supply, span| {
                $(let $param = <$kind as $crate::registry::Parameter>::take(_supply);)*
                Some($crate::registry::Block::new($call, span))
            },
        }
    };
}

/// Makes builder types usable in text: `Type: "what it is"`, and for an unfinished chain
/// `Type: "what it is" => "an example of the whole form"`.
#[macro_export]
macro_rules! kinds {
    ($($builder:ty: $description:literal $(=> $form:literal)?),+ $(,)?) => {$(
        impl $crate::registry::Typed for $builder {
            const KIND: &'static $crate::registry::BlockKind = &$crate::registry::BlockKind {
                id: ::std::any::TypeId::of::<$builder>(),
                name: stringify!($builder),
                description: $description,
                form: concat!($($form)?),
            };
        }
    )+};
}

/// Defines a word such as `On` or `Math` that only starts chains, with an example of its use.
#[macro_export]
macro_rules! namespace {
    ($topic:literal: $($(#[doc = $doc:literal])+ $word:ident => $form:literal;)+) => {
        $(
            $(#[doc = $doc])+
            #[derive(Clone, Copy, Debug)]
            pub struct $word;

            $crate::kinds!($word: "only the start of a block" => $form);
        )+

        $crate::blocks!(@section $($crate::blocks!(
            @entry $topic, None, [stringify!($word)], $word, [$($doc),+], () -> $word, |_receiver| $word
        )),+);
    };
}

/// Lets one kind stand for another and offer its members: `converts!(Spawn => Action [Task, Statement], |spawn| …)`.
///
/// Text follows conversions as far as they go. Rust does not, so the brackets list the further kinds it may become.
#[macro_export]
macro_rules! converts {
    ($from:ty => $to:ident $([$($further:ty),+])?, |$block:pat_param| $conversion:expr) => {
        $crate::converts!(@rust $from => $to, |$block| $crate::registry::Typed::named($conversion, stringify!($from)));
        $($($crate::converts!(@rust $from => $further, |block| $to::from(block).into());)+)?

        $crate::luny_core::inventory::submit! {
            $crate::registry::Conversion {
                from: <$from as $crate::registry::Typed>::KIND,
                to: <$to as $crate::registry::Typed>::KIND,
                line: line!(),
                convert: |block| Some($crate::registry::Block::new($to::from(block.to::<$from>()?), block.span())),
            }
        }
    };

    (@rust $from:ty => $to:ty, |$block:pat_param| $conversion:expr) => {
        impl From<$from> for $to {
            fn from($block: $from) -> Self {
                $conversion
            }
        }

        impl From<&$from> for $to {
            fn from(block: &$from) -> Self {
                block.clone().into()
            }
        }
    };
}

/// Defines a parameter that takes any number of blocks of one kind. Rust passes one block, a tuple or a `Vec`.
#[macro_export]
macro_rules! variadic {
    ($(#[doc = $doc:literal])+ $list:ident of $item:ty) => {
        $(#[doc = $doc])+
        #[derive(Clone, Default)]
        pub struct $list(pub Vec<$item>);

        impl $crate::registry::Parameter for $list {
            const EXPECTS: &'static $crate::registry::BlockKind = <$item as $crate::registry::Typed>::KIND;
            const ARITY: $crate::registry::Arity = $crate::registry::Arity::Many;

            fn take(supply: &mut $crate::registry::Supply<'_>) -> Option<Self> {
                Some(Self(supply.rest()))
            }
        }

        impl ::std::ops::Deref for $list {
            type Target = [$item];

            fn deref(&self) -> &[$item] {
                &self.0
            }
        }

        impl<T: Into<$item>> From<T> for $list {
            fn from(item: T) -> Self {
                Self(vec![item.into()])
            }
        }

        impl From<Vec<$item>> for $list {
            fn from(items: Vec<$item>) -> Self {
                Self(items)
            }
        }

        $crate::variadic!(@tuples $list, $item, A a B b C c D d E e F f G g H h I i J j K k L l);
    };

    (@tuples $list:ident, $item:ty, $($first:ident $first_value:ident $($rest:ident $value:ident)*)?) => {
        impl$(<$first: Into<$item>, $($rest: Into<$item>),*>)? From<($($first, $($rest),*)?)> for $list {
            fn from(($($first_value, $($value),*)?): ($($first, $($rest),*)?)) -> Self {
                Self(vec![$($first_value.into(), $($value.into()),*)?])
            }
        }

        $($crate::variadic!(@tuples $list, $item, $($rest $value)*);)?
    };
}
