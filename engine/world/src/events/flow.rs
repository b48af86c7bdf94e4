//! Events for control flow and variables, which run in any scope.

use std::rc::Rc;

use crate::arguments::Arguments;
use crate::context::Context;
use crate::event::{Anywhere, Call, Event, Status};
use crate::formula::Formula;
use crate::script::Reference;
use crate::variables::Variable;
use crate::{RATE, register_event};

#[derive(Clone)]
struct Wait(Formula);
register_event!(Wait);

impl Event<Anywhere> for Wait {
    const NAME: &str = "wait";
    const ABOUT: &str = "Lasts for a time.";

    fn read(arguments: &mut Arguments) -> Self {
        Self(arguments.formula("seconds", "how long"))
    }

    fn run(&mut self, context: &mut Context<Anywhere>) -> Status {
        let ticks = (context.value(&self.0).number() * RATE).round();
        if f64::from(context.ticks()) < ticks { Status::Running } else { Status::Done }
    }
}

#[derive(Clone)]
struct Sequence(Call);
register_event!(Sequence);

impl Event<Anywhere> for Sequence {
    const NAME: &str = "sequence";
    const ABOUT: &str = "Runs events one after another. With its own name last, it loops.";

    fn read(arguments: &mut Arguments) -> Self {
        Self(arguments.events("steps", "what to run"))
    }

    fn run(&mut self, _: &mut Context<Anywhere>) -> Status {
        Status::Then(self.0.clone())
    }
}

#[derive(Clone)]
struct Condition(Formula, Call, Call);
register_event!(Condition);

impl Event<Anywhere> for Condition {
    const NAME: &str = "condition";
    const ABOUT: &str = "Runs one sequence or another.";

    fn read(arguments: &mut Arguments) -> Self {
        let test = arguments.formula("if", "the test");
        Self(test, arguments.events("then", "if it holds"), arguments.events("else", "if it does not"))
    }

    fn run(&mut self, context: &mut Context<Anywhere>) -> Status {
        Status::Then(if context.value(&self.0).is_true() { &self.1 } else { &self.2 }.clone())
    }
}

#[derive(Clone)]
struct Cancel(Rc<str>);
register_event!(Cancel);

impl Event<Anywhere> for Cancel {
    const NAME: &str = "cancel";
    const ABOUT: &str = "Takes an event out of the queue, with any sequence that it is a step of.";

    fn read(arguments: &mut Arguments) -> Self {
        Self(arguments.required_name("event", Reference::EventName, "its name"))
    }

    fn run(&mut self, context: &mut Context<Anywhere>) -> Status {
        context.invocation.stage.cancel(context.invocation.owner, |definition| definition.name == self.0);
        Status::Done
    }
}

#[derive(Clone)]
struct Set(Variable, Formula);
register_event!(Set);

impl Event<Anywhere> for Set {
    const NAME: &str = "set";
    const ABOUT: &str = "Sets a variable.";

    fn read(arguments: &mut Arguments) -> Self {
        Self(arguments.variable("variable", "which"), arguments.formula("to", "its new value"))
    }

    fn run(&mut self, context: &mut Context<Anywhere>) -> Status {
        context.set(&self.0, context.value(&self.1));
        Status::Done
    }
}

#[derive(Clone)]
struct Add(Variable, Option<Formula>);
register_event!(Add);

impl Event<Anywhere> for Add {
    const NAME: &str = "add";
    const ABOUT: &str = "Adds to a variable.";

    fn read(arguments: &mut Arguments) -> Self {
        Self(arguments.variable("variable", "which"), arguments.optional_formula("amount", "1 unless given"))
    }

    fn run(&mut self, context: &mut Context<Anywhere>) -> Status {
        let amount = self.1.as_ref().map_or(1.0, |amount| context.value(amount).number());
        context.set(&self.0, (context.get(&self.0).number() + amount).into());
        Status::Done
    }
}
