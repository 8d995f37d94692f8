//! From the list of functions and curves to the tables that the loader reads, and one enum of what they read.

use super::function::{Curve, Function};
use crate::compile::{CurveEntry, FunctionEntry};

pub(crate) const fn function_entry<F: Function>() -> FunctionEntry {
    FunctionEntry { schema: F::SCHEMA, bind: F::bind }
}

pub(crate) const fn curve_entry<C: Curve>() -> CurveEntry {
    CurveEntry { schema: C::SCHEMA, compile: C::compile }
}

macro_rules! functions {
    (
        functions { $($module:ident: $($function:ident),+ $(reads $($input:ident),+)?;)* }
        curves { $($curve_module:ident: $($curve:ident),+;)* }
    ) => {
        $(mod $module;)*
        $(mod $curve_module;)*

        impl $crate::compile::FunctionCatalog for $crate::definitions::Catalog {
            const FUNCTIONS: &[$crate::compile::FunctionEntry] =
                &[$($(dispatch::function_entry::<$module::$function>(),)+)*];
        }

        impl $crate::compile::CurveCatalog for $crate::definitions::Catalog {
            const CURVES: &[$crate::compile::CurveEntry] = &[$($(dispatch::curve_entry::<$curve_module::$curve>(),)+)*];
        }

        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum FunctionInput {
            $($($($input($module::$input),)+)?)*
        }

        $($($(impl From<$module::$input> for $crate::definitions::Input {
            fn from(input: $module::$input) -> Self {
                Self::Feature(FunctionInput::$input(input).into())
            }
        })+)?)*

        impl $crate::store::FeatureInput for FunctionInput {
            #[inline]
            fn read(self, reader: &mut $crate::store::Reader) -> f32 {
                match self { $($($(Self::$input(input) => input.read(reader),)+)?)* }
            }

            fn describe(self, view: $crate::store::View) -> Option<(String, $crate::value::ValueType)> {
                match self { $($($(Self::$input(input) => input.describe(view),)+)?)* }
            }

            fn anatomy(&mut self) -> $crate::definitions::Anatomy<'_> {
                match self { $($($(Self::$input(input) => input.anatomy(),)+)?)* }
            }
        }
    };
}

pub(crate) use functions;
