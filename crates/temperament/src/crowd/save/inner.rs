//! Saving and restoring an agent's inner life, by name.

use serde::{Deserialize, Serialize};

use super::format::{AgentState, Name, is_default};
use super::matching::{GONE, Matcher};
use crate::appraisal::{Directed, Habit};
use crate::crowd::Crowd;
use crate::crowd::block::Seat;
use crate::crowd::editor::Editor;
use crate::definitions::{KeyKind, Project, States};
use crate::formula::maths::{clamp, unit};
use crate::mind::{Drift, Pushes, Trigger};
use crate::value::{EntityId, KeyId, Time, Value, ValueType, time};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct SavedLife {
    /// The keys that the engine keeps, where they are not 0.
    #[serde(skip_serializing_if = "is_default")]
    kept: Vec<(Name, Value)>,
    /// For each emotion, oldest first.
    #[serde(skip_serializing_if = "is_default")]
    causes: Vec<(Name, Vec<Name>)>,
    #[serde(skip_serializing_if = "is_default")]
    scene: Vec<(Name, f32)>,
    /// Each with the value last told.
    #[serde(skip_serializing_if = "is_default")]
    watches: Vec<(Name, Trigger, f32)>,
    #[serde(skip_serializing_if = "is_default")]
    drifts: Vec<SavedDrift>,
    #[serde(skip_serializing_if = "is_default")]
    likings: Vec<(EntityId, f32)>,
    /// Each one's person, emotion, level, rate and time.
    #[serde(skip_serializing_if = "is_default")]
    directed: Vec<(EntityId, Name, f32, f32, Time)>,
    /// Each one's event, source, wear and time.
    #[serde(skip_serializing_if = "is_default")]
    habits: Vec<(Name, Option<EntityId>, f32, Time)>,
    #[serde(skip_serializing_if = "is_default")]
    leads: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedDrift {
    name: Name,
    inborn: f32,
    baseline: f32,
    passing: f32,
    pushed_at: Time,
    streak: i32,
    /// Each event with its count and its total.
    causes: Vec<(Name, u32, f32)>,
}

/// A damaged number counts as 0.
fn finite(number: f32) -> f32 {
    if number.is_finite() { number } else { 0.0 }
}

fn emotion_named(matcher: &Matcher, name: &str) -> Option<u32> {
    match matcher.project.keys[matcher.look_up(&matcher.project.keys, name)?].kind {
        KeyKind::Emotion(emotion) => Some(emotion),
        _ => None,
    }
}

impl Crowd {
    pub(super) fn save_life(&self, seat: Seat) -> SavedLife {
        let (view, block) = (self.view_at(seat), &self.blocks[seat.block()]);
        let Project { keys, events, emotions, inner, .. } = view.project;
        let emotion_name = |emotion: u32| keys.name(emotions[emotion as usize].key).clone();
        let kept = keys.iter().filter(|(.., key)| key.kind == KeyKind::Kept && view.column(key.column as usize) != 0.0);
        let causes = (0..emotions.len() as u32).filter_map(|emotion| {
            let causes = block.life.causes(view.project, seat.lane(), emotion).rev();
            let causes: Vec<Name> = causes.map(|cause| inner.causes.name(cause).clone()).collect();
            (!causes.is_empty()).then(|| (emotion_name(emotion), causes))
        });
        let common = SavedLife {
            kept: kept.map(|(key, ..)| (keys.name(key).clone(), view.reader().key(key))).collect(),
            causes: causes.collect(),
            ..SavedLife::default()
        };
        let Some(life) = view.life() else { return common };
        let drift = |(which, drift): &(u32, Drift)| SavedDrift {
            name: keys.name(inner.drift[*which as usize].0).clone(),
            inborn: drift.inborn,
            baseline: drift.baseline,
            passing: drift.passing,
            pushed_at: drift.pushed_at,
            streak: drift.streak,
            causes: drift.causes.iter().map(|by| (events.name(by.event).clone(), by.count, by.total)).collect(),
        };
        let directed = |felt: &Directed| (felt.person, emotion_name(felt.emotion), felt.level, felt.rate, felt.felt_at);
        let habit = |habit: &Habit| (events.name(habit.event).clone(), habit.source, habit.wear, habit.met_at);
        SavedLife {
            scene: life.scene.iter().map(|&(emotion, rest)| (emotion_name(emotion), rest)).collect(),
            watches: life
                .watches
                .iter()
                .map(|watch| (keys.name(watch.key).clone(), watch.trigger, watch.told))
                .collect(),
            drifts: life.drifts.iter().map(drift).collect(),
            likings: life.regards.likings.clone(),
            directed: life.regards.directed.iter().map(directed).collect(),
            habits: life.habits.0.iter().map(habit).collect(),
            leads: life.leads,
            ..common
        }
    }

    /// An agent that comes from another crowd goes on leading only if its group here has no leader.
    pub(super) fn restore_leader(&mut self, matcher: &Matcher, seat: Seat, saved: &SavedLife) {
        if saved.leads && matcher.exact {
            self.editor_at(seat).life().leads = true;
        } else if saved.leads && self.leader_seat(self.view_at(seat).profile().group).is_none() {
            self.editor_at(seat).set_leading(true);
        }
    }
}

impl Editor<'_> {
    /// Comes before the emotions, whose rest values it sets.
    pub(super) fn restore_scene(&mut self, matcher: &mut Matcher, saved: &SavedLife) {
        for (name, rest) in &saved.scene {
            match emotion_named(matcher, name) {
                Some(emotion) => self.life().scene.push((emotion, unit(finite(*rest)))),
                None => matcher.mismatch("emotion", name, GONE),
            }
        }
    }

    /// Comes after the emotions.
    pub(super) fn restore_life(&mut self, matcher: &mut Matcher, state: &AgentState) {
        let (project, saved) = (self.project, &state.life);
        self.restore_kept(matcher, state);
        (0..project.emotions.len() as u32)
            .for_each(|emotion| self.block.life.causes_mut(project, self.lane, emotion).fill(0));
        for (name, causes) in &saved.causes {
            let Some(emotion) = emotion_named(matcher, name) else { continue };
            for cause in causes.iter().filter_map(|cause| matcher.look_up(&project.inner.causes, cause)) {
                project.inner.packing.note(self.block.life.causes_mut(project, self.lane, emotion), Some(cause), false);
            }
        }
        saved.drifts.iter().for_each(|drift| self.restore_drift(matcher, drift));
        self.restore_regards(matcher, saved);
        for (name, trigger, told) in &saved.watches {
            let key = matcher.look_up(&project.keys, name).map(|key| KeyId(project.keys.id(key)));
            if key.is_some_and(|key| self.watch(key, *trigger).is_ok()) {
                self.life().watches.last_mut().into_iter().for_each(|watch| watch.told = finite(*told));
            } else {
                matcher.mismatch("watched key", name, GONE);
            }
        }
        let moving = self.profile().moving;
        self.note_what_moves(moving);
        self.block.life.untold |= 1 << self.lane;
        if matcher.exact { self.block.minds.calm_at[self.lane] = state.calm_at } else { self.review_state() }
    }

    fn restore_kept(&mut self, matcher: &mut Matcher, state: &AgentState) {
        let (project, lane) = (self.project, self.lane);
        let kept = || project.keys.items().iter().filter(|key| key.kind == KeyKind::Kept);
        kept().for_each(|key| self.block.minds.columns[key.column as usize][lane] = 0.0);
        for (name, value) in &state.life.kept {
            if let (States::HELD, Value::Text(held)) = (&**name, value) {
                let states = project.inner.states.as_ref().zip(matcher.look_up(&project.texts, held));
                if states.and_then(|(states, text)| states.named(text as f32)).is_none() {
                    matcher.mismatch("state", held, "is no longer defined, so its agents have left it");
                }
            }
            let key = project.keys.find(name).map(|key| &project.keys[key]).filter(|key| key.kind == KeyKind::Kept);
            let Some(key) = key else { continue };
            self.block.minds.columns[key.column as usize][lane] = match (value, key.value_type) {
                (Value::Number(number), ValueType::Number) => finite(*number),
                (Value::Text(text), ValueType::Text) => matcher.look_up(&project.texts, text).unwrap_or(0) as f32,
                _ => 0.0,
            };
        }
        // Under changed definitions the emotions were brought up to now, so the spikes must be too.
        let since = time::elapsed(matcher.moment(state.felt_at), self.block.minds.felt_at[lane]).max(0.0);
        for spike in &project.inner.spikes {
            let rise = &mut self.block.minds.columns[spike.column][lane];
            *rise = spike.after(*rise, since);
        }
    }

    fn restore_drift(&mut self, matcher: &mut Matcher, saved: &SavedDrift) {
        let project = self.project;
        let key = matcher.look_up(&project.keys, &saved.name);
        let Some(which) = project.inner.drift.iter().position(|(own, _)| Some(*own) == key) else {
            return matcher.mismatch("drift", &saved.name, "is no longer defined, so the trait stays where it is");
        };
        let causes = saved.causes.iter().filter_map(|(event, count, total)| {
            Some(Pushes { event: matcher.look_up(&project.events, event)?, count: *count, total: finite(*total) })
        });
        let drift = Drift {
            inborn: finite(saved.inborn),
            baseline: finite(saved.baseline),
            passing: finite(saved.passing),
            pushed_at: matcher.moment(saved.pushed_at),
            streak: saved.streak,
            causes: causes.collect(),
        };
        self.life().drifts.push((which as u32, drift));
    }

    fn restore_regards(&mut self, matcher: &Matcher, saved: &SavedLife) {
        for &(person, liking) in &saved.likings {
            self.life().regards.set_liking(person, finite(liking));
        }
        for &(person, ref name, level, rate, felt_at) in &saved.directed {
            let Some(emotion) = emotion_named(matcher, name) else { continue };
            let decay = self.view().character().emotions[emotion as usize].decay;
            let (level, rate, felt_at) = (unit(finite(level)), finite(rate).max(0.0), matcher.moment(felt_at));
            self.life().regards.directed.push(Directed { person, emotion, level, decay, rate, felt_at });
        }
        for &(ref name, source, wear, met_at) in &saved.habits {
            let Some(event) = matcher.look_up(&self.project.events, name) else { continue };
            let habit = Habit { event, source, wear: clamp(finite(wear), 0.0, 1.0), met_at: matcher.moment(met_at) };
            self.life().habits.0.push(habit);
        }
    }
}
