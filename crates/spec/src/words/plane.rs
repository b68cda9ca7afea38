//! Lowers the words about points in the plane.

use crate::lower::Scope;
use crate::syntax::Term;
use crate::{Demand, PlaneProperty, Points, Rule, SpecError};

impl Scope<'_> {
    pub(super) fn points(
        &self,
        property: PlaneProperty,
        call: &Term,
    ) -> Result<Vec<Rule>, SpecError> {
        let rule = self.structure(call.arguments(), call, |members| {
            let (x, y) = (members[0], members[1]);
            if !self.model.var(x).is_number() || !self.model.var(y).is_number() {
                return Err(SpecError::at(
                    call.span,
                    "the coordinates of a point are numbers",
                ));
            }
            Ok(Demand::Points(Points { property, x, y }))
        })?;
        Ok(vec![self.distinct(call.arguments(), call)?, rule])
    }
}
