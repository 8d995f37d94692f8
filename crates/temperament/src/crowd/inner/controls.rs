//! What a game can do to a mind directly.

use crate::crowd::Crowd;
use crate::crowd::board::Edit;
use crate::crowd::editor::Editor;
use crate::crowd::feelings::Shift;
use crate::crowd::record::Call;
use crate::definitions::{Error, KeyKind, Lookup, Project};
use crate::formula::Watch;
use crate::mind::{MindCall, Trigger};
use crate::value::{AgentId, EntityId, KeyId};

impl Crowd {
    /// Every emotion of an agent, in the order of their definition. [`number`](Self::number) reads one, and
    /// [`set`](Self::set) forces one, which then decays.
    pub fn emotions(&self, agent: AgentId) -> Result<impl Iterator<Item = (KeyId, f32)>, Error> {
        let view = self.view(agent)?;
        let emotions = view.project.emotions.iter().zip(0..);
        Ok(emotions.map(move |(emotion, index)| (KeyId(view.project.keys.id(emotion.key)), view.emotion(index))))
    }

    /// Sets the mood of a scene: these emotions take these levels now, and rest there.
    ///
    /// It replaces the last scene's mood, so with no levels every emotion decays to the character's own rest again.
    pub fn set_scene_mood(&mut self, agent: AgentId, levels: &[(KeyId, f32)]) -> Result<(), Error> {
        self.call_mind(agent, &MindCall::SceneMood(levels.to_vec()))
    }

    /// Puts every emotion and the mood at rest. Memory, stance, liking, drift and a locked state stay as they are.
    pub fn reset_feelings(&mut self, agent: AgentId) -> Result<(), Error> {
        self.call_mind(agent, &MindCall::ResetFeelings)
    }

    /// Asks for a [`Changed`](crate::Command::Changed) whenever an emotion, or any other number, is `amount` away from
    /// the value last told. It replaces an earlier amount for that key.
    pub fn watch_change(&mut self, agent: AgentId, key: KeyId, amount: f32) -> Result<(), Error> {
        self.call_mind(agent, &MindCall::Watch(key, Trigger::Change(amount)))
    }

    /// [`watch_change`](Self::watch_change) for every emotion.
    pub fn watch_emotions(&mut self, agent: AgentId, amount: f32) -> Result<(), Error> {
        let keys: Vec<KeyId> = self.emotions(agent)?.map(|(key, _)| key).collect();
        keys.into_iter().try_for_each(|key| self.watch_change(agent, key, amount))
    }

    /// Asks for a [`Crossed`](crate::Command::Crossed) whenever an emotion, or any other number, reaches `threshold` or
    /// falls below it again. A key can have several thresholds. A condition counts as 0 or 1.
    pub fn watch_threshold(&mut self, agent: AgentId, key: KeyId, threshold: f32) -> Result<(), Error> {
        self.call_mind(agent, &MindCall::Watch(key, Trigger::Threshold(threshold)))
    }

    /// Ends every watch on this key.
    pub fn unwatch(&mut self, agent: AgentId, key: KeyId) -> Result<(), Error> {
        self.call_mind(agent, &MindCall::Unwatch(key))
    }

    /// Sets how much an agent likes someone, from -1 to 1. It scales what the agent feels about what happens to them.
    pub fn set_liking(&mut self, agent: AgentId, person: EntityId, liking: f32) -> Result<(), Error> {
        self.call_mind(agent, &MindCall::Like(person, liking))
    }

    /// How much an agent likes someone, which formulas read as `target.liking`. It is 0 for a stranger.
    pub fn liking(&self, agent: AgentId, person: EntityId) -> Result<f32, Error> {
        Ok(self.view(agent)?.liking(person))
    }

    /// How much of an emotion an agent directs at someone, which formulas read as `target.anger` and the like.
    pub fn feeling_toward(&self, agent: AgentId, person: EntityId, emotion: KeyId) -> Result<f32, Error> {
        Ok(self.view(agent)?.directed(person, emotion_of(&self.definitions.project, emotion)?))
    }

    pub(crate) fn call_mind(&mut self, agent: AgentId, call: &MindCall) -> Result<(), Error> {
        self.record(|| Call::Mind(agent, call.clone()));
        let seat = self.seat(agent)?;
        let mut editor = self.editor_at(seat);
        match *call {
            MindCall::SceneMood(ref levels) => editor.set_scene_mood(levels)?,
            MindCall::ResetFeelings => editor.reset_feelings(),
            MindCall::Watch(key, trigger) => editor.watch(key, trigger)?,
            MindCall::Unwatch(key) => editor.unwatch(key)?,
            MindCall::Like(person, liking) => editor.set_liking(person, liking)?,
            MindCall::Lead(true) => self.appoint(seat)?,
            MindCall::Lead(false) => editor.step_down(),
        }
        Ok(())
    }
}

fn emotion_of(project: &Project, key: KeyId) -> Result<u32, Error> {
    let index = key.index_in(project)?;
    match project.keys[index].kind {
        KeyKind::Emotion(emotion) => Ok(emotion),
        _ => Err(Error::Invalid(format!("`{}` is not an emotion", project.keys.name(index)))),
    }
}

/// Checks a number from the game.
fn within(name: &str, number: f32, low: f32, high: f32) -> Result<f32, Error> {
    match number {
        _ if !number.is_finite() => Err(Error::not_finite(name)),
        _ if (low..=high).contains(&number) => Ok(number),
        _ => Err(Error::Invalid(format!("{number} is outside the range of `{name}`, which is {low} to {high}"))),
    }
}

impl Editor<'_> {
    fn set_scene_mood(&mut self, levels: &[(KeyId, f32)]) -> Result<(), Error> {
        let mut scene: Vec<(u32, f32)> = Vec::new();
        for &(key, level) in levels {
            let emotion = emotion_of(self.project, key)?;
            let name = self.project.keys.name(self.project.emotions[emotion as usize].key);
            scene.retain(|(other, _)| *other != emotion);
            scene.push((emotion, within(name, level, 0.0, 1.0)?));
        }
        let shifts: Vec<_> = scene.iter().map(|&(emotion, level)| (emotion, Shift::To(level))).collect();
        self.life().scene = scene;
        self.retune(&shifts);
        Ok(())
    }

    fn set_liking(&mut self, person: EntityId, liking: f32) -> Result<(), Error> {
        self.world.entities.handle(person)?;
        let liking = within("liking", liking, -1.0, 1.0)?;
        self.like(person, liking);
        self.block.wake_for(self.lane, Watch::EMOTIONS);
        Ok(())
    }

    fn reset_feelings(&mut self) {
        self.project.inner.mood.iter().for_each(|axis| self.apply(axis.shift, Edit::Clear));
        if self.view().life().is_some() {
            let life = self.life();
            life.regards.directed.clear();
            life.habits.0.clear();
        }
        self.calm();
        self.review_state();
    }
}
