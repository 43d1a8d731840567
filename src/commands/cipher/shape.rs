//! The flags that set a space-hard cipher's rounds and variants.

use wbsim_cipher::{ElementOrder, Params, YoroiOrder};

use super::blame;
use super::linear::LinearArgs;
use crate::failure::Result;
use crate::flags::one_of;

#[derive(clap::Args)]
#[command(next_help_heading = "SPNbox, Yoroi and WARX")]
pub(super) struct ShapeArgs {
    /// Rounds of the S-box, 1 to 1024 [default: the cipher's]
    #[arg(long, value_name = "N")]
    inner_rounds: Option<u32>,
    /// Rounds over the block, 1 to 64, or 16 for Yoroi [default: the cipher's]
    #[arg(long, value_name = "N")]
    outer_rounds: Option<u32>,
    #[command(flatten)]
    linear: LinearArgs,
    /// How elements are read: little as in the hardware, big as in the authors' C [default: little]
    #[arg(long, value_name = "ORDER")]
    #[arg(value_parser = one_of(ElementOrder::ALL, ElementOrder::name))]
    element_order: Option<ElementOrder>,
    /// Yoroi's layers: affine-first or linear-first [default: affine-first]
    #[arg(long, value_name = "ORDER")]
    #[arg(value_parser = one_of(YoroiOrder::ALL, YoroiOrder::name))]
    yoroi_order: Option<YoroiOrder>,
}

impl ShapeArgs {
    pub(super) fn given(&self) -> impl Iterator<Item = (&'static str, bool)> {
        let own = [
            ("--inner-rounds", self.inner_rounds.is_some()),
            ("--outer-rounds", self.outer_rounds.is_some()),
            ("--element-order", self.element_order.is_some()),
            ("--yoroi-order", self.yoroi_order.is_some()),
        ];
        own.into_iter().chain(self.linear.given())
    }

    /// `params` with whatever the flags change.
    pub(super) fn adjust(&self, mut params: Params) -> Result<Params> {
        if let Some(rounds) = self.inner_rounds {
            params = params.with_inner_rounds(rounds).map_err(blame("--inner-rounds"))?;
        }
        if let Some(rounds) = self.outer_rounds {
            params = params.with_outer_rounds(rounds).map_err(blame("--outer-rounds"))?;
        }
        params = self.linear.adjust(params)?;
        if let Some(order) = self.element_order {
            params = params.with_element_order(order);
        }
        if let Some(order) = self.yoroi_order {
            params = params.with_yoroi_order(order).map_err(blame("--yoroi-order"))?;
        }
        Ok(params)
    }

    /// The flag that would have made `table`, if one of these contradicts it.
    pub(super) fn contradiction(&self, table: &Params) -> Result<Option<String>> {
        let settings = |params: &Params| {
            [
                format!("--inner-rounds {}", params.inner_rounds()),
                format!("--outer-rounds {}", params.outer_rounds()),
                format!("--modulus {:x}", params.matrix().field().modulus()),
                format!("--element-order {}", params.element_order().name()),
                format!("--yoroi-order {}", params.yoroi_order().name()),
            ]
        };
        let asked = self.adjust(table.clone())?;
        let mut pairs = settings(table).into_iter().zip(settings(&asked));
        Ok(match pairs.find(|(made, asked)| made != asked) {
            Some((made, asked)) => Some(format!("{made}, not {asked}")),
            None => (asked != *table).then(|| "another --matrix".to_owned()),
        })
    }
}
