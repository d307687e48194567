//! `Camera.Follow`, as part of the state of the behaviour that asked for it.

use glam::Vec3;
use luny_core::ObjectId;
use luny_ir::Site;
use serde_json::{Value as Json, json};

use super::codec::{Codec, components, encode_components};
use super::{Decoded, damaged};
use crate::state::Run;

pub(super) struct Follow {
    node: ObjectId,
    offset: Option<Vec3>,
}

fn own_follows(run: &Run) -> Vec<Follow> {
    let followers = run.game.globals.followers.borrow();
    let all = run.engine().followed().into_iter().map(|(node, offset)| Follow { node, offset });
    all.filter(|follow| followers.get(&follow.node) == Some(&run.instance.node)).collect()
}

pub(super) fn save(run: &Run, codec: &Codec) -> Json {
    let encode = |follow: Follow| {
        let offset = follow.offset.map(|offset| encode_components(&offset.to_array()));
        Some(json!({"follows": codec.encode(&follow.node.into()).ok()?, "offset": offset}))
    };
    own_follows(run).into_iter().filter_map(encode).collect()
}

/// `None` for a state that says nothing of the camera.
pub(super) fn read(saved: &Json, codec: &Codec) -> Decoded<Option<Vec<Follow>>> {
    let entries = match saved {
        Json::Null => return Ok(None),
        Json::Array(entries) => entries,
        _ => return damaged("\"camera\" is not a list"),
    };
    let mut follows = Vec::new();
    for entry in entries {
        let offset = match &entry["offset"] {
            Json::Null => None,
            offset => Some(Vec3::from_array(components(offset)?)),
        };
        if offset.is_some_and(|offset| !offset.is_finite()) {
            return damaged("the camera's offset is out of range");
        }
        follows.extend(codec.decode(&entry["follows"])?.as_object().map(|node| Follow { node, offset }));
    }
    Ok(Some(follows))
}

pub(super) fn load(run: &Run, follows: Vec<Follow>) {
    for later in own_follows(run) {
        run.engine().unfollow(later.node);
    }
    for Follow { node, offset } in follows {
        match run.engine().follow_at(node, offset) {
            Ok(()) => run.note_follow(node),
            Err(error) => _ = run.report(Site::SCRIPT, error.into()),
        }
    }
}

impl Run<'_> {
    /// Makes it part of this behaviour's state that a camera follows `node`.
    pub fn note_follow(&self, node: ObjectId) {
        let mut followers = self.game.globals.followers.borrow_mut();
        if followers.insert(node, self.instance.node).is_none() {
            let followed = self.engine().followed();
            followers.retain(|node, _| followed.iter().any(|(other, _)| other == node));
        }
    }
}
