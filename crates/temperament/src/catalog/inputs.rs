//! Everything that formulas read from functions and systems, as one type.

use crate::definitions::Anatomy;
use crate::functions::FunctionInput;
use crate::store::{FeatureInput, Reader, View};
use crate::systems::mind::MindInput;
use crate::systems::senses::SenseInput;
use crate::systems::social::Recall;
use crate::value::ValueType;

macro_rules! inputs {
    ($($variant:ident($input:ty),)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum InputSet {
            $($variant($input),)*
        }

        impl FeatureInput for InputSet {
            #[inline]
            fn read(self, reader: &mut Reader) -> f32 {
                match self { $(Self::$variant(input) => input.read(reader),)* }
            }

            fn describe(self, view: View) -> Option<(String, ValueType)> {
                match self { $(Self::$variant(input) => input.describe(view),)* }
            }

            fn anatomy(&mut self) -> Anatomy<'_> {
                match self { $(Self::$variant(input) => input.anatomy(),)* }
            }
        }

        $(
            impl From<$input> for InputSet {
                fn from(input: $input) -> Self {
                    Self::$variant(input)
                }
            }

            impl From<InputSet> for Option<$input> {
                fn from(input: InputSet) -> Self {
                    if let InputSet::$variant(own) = input { Some(own) } else { None }
                }
            }
        )*
    };
}

inputs! {
    Function(FunctionInput),
    Mind(MindInput),
    Social(Recall),
    Senses(SenseInput),
}
