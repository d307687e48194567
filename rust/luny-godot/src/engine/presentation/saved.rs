//! What a saved game keeps of cameras, menus and music.

use godot::classes::{AudioStream, Control, Viewport};
use godot::prelude::*;

use crate::engine::game::{Fields, Named, number, rows, table};
use crate::engine::handles::id_of;
use crate::engine::{GodotEngine, raw, resources};

fn in_tree(saved: &Variant) -> Option<Gd<Node>> {
    saved.try_to::<Gd<Node>>().ok().filter(|node| node.is_inside_tree())
}

impl GodotEngine {
    pub(in crate::engine) fn describe_presentation(&self) -> Named {
        let (state, node) = (&self.presentation, |id| raw::node(id).filter(|node| node.is_inside_tree()));
        let cameras = state.cameras.borrow();
        let offset = |offset: Option<Vector3>| offset.map(|offset| offset.to_variant()).unwrap_or_default();
        let follows = cameras.followed().into_iter().map(|(target, own)| varray![&target, &offset(own)]);
        let opened = state.menus.opened().into_iter();
        let menus = opened.filter_map(|(menu, earlier)| Some(varray![&node(menu)?, &node(earlier)?]));
        let mut loops = self.looping_sounds();
        loops.retain(|(sound, _)| resources::path_of(&sound.clone().upcast()).is_ok());
        vec![
            ("follows", table(follows)),
            ("shakes", table(cameras.describe_shakes())),
            ("menus", table(menus)),
            ("focus", self.root.clone().cast::<Viewport>().gui_get_focus_owner().to_variant()),
            ("loops", table(loops.into_iter().map(|(sound, position)| varray![&sound, position]))),
        ]
    }

    pub(in crate::engine) fn restore_presentation(&self, saved: Fields) {
        let state = &self.presentation;
        let mut cameras = state.cameras.borrow_mut();
        cameras.follow(None).ok();
        for [target, offset] in rows(&saved("follows")) {
            let offset = offset.try_to::<Vector3>().ok().filter(|offset| offset.is_finite());
            in_tree(&target).inspect(|target| _ = cameras.resume_following(target.clone(), offset));
        }
        cameras.restore_shakes(&saved("shakes"));
        drop(cameras);

        let pair =
            |[menu, earlier]: [Variant; 2]| Some((id_of(&in_tree(&menu)?), id_of(&in_tree(&earlier)?)));
        state.menus.set_opened(rows(&saved("menus")).into_iter().filter_map(pair).collect());
        match in_tree(&saved("focus")).and_then(|node| node.try_cast::<Control>().ok()) {
            Some(mut control) if super::menus::takes_focus(&control) => control.grab_focus(),
            _ => self.root.clone().cast::<Viewport>().gui_release_focus(),
        }

        let sound = |[sound, position]: [Variant; 2]| {
            Some((sound.try_to::<Gd<AudioStream>>().ok()?, number(&position)?))
        };
        self.set_looping_sounds(rows(&saved("loops")).into_iter().filter_map(sound).collect());
    }
}
