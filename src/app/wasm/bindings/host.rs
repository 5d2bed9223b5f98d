//! The service, for the one-file page and the package's campaigns.

use std::rc::Rc;
use std::sync::Arc;

use js_sys::{Array, Function, Object, Reflect, Uint8Array};
use wasm_bindgen::prelude::*;

use crate::app::wasm::host;
use crate::base::diagnostic::Diagnostic;

/// The service over files in memory. Each answer is JSON: `{"ok": …}` or `{"failure": …}`.
#[wasm_bindgen]
pub struct Host(host::Host);

#[wasm_bindgen]
impl Host {
    /// `progress` is called now and then during a long question; `total` is 0 if it is not known.
    #[wasm_bindgen(constructor)]
    pub fn new(
        #[wasm_bindgen(js_name = freshSeed, unchecked_param_type = "() => bigint")]
        fresh_seed: Function,
        #[wasm_bindgen(unchecked_param_type = "(done: number, total: number) => void")]
        progress: Function,
    ) -> Self {
        let fresh_seed = move || {
            let seed = fresh_seed.call0(&JsValue::NULL).and_then(u64::try_from);
            seed.map_err(|_| Diagnostic::error("No random seed can be had"))
        };
        let watcher = move |done: u64, total: u64| {
            _ = progress.call2(&JsValue::NULL, &(done as f64).into(), &(total as f64).into());
        };
        Self(host::Host::new(Arc::new(fresh_seed), Rc::new(watcher)))
    }

    /// Adds or replaces a `.rule` or `.campaign` file. It is not reported by `takeChanges`.
    #[wasm_bindgen(js_name = putFile)]
    pub fn put_file(&self, name: &str, bytes: Vec<u8>) {
        self.0.folder.put(name, bytes);
    }

    /// A copy of a file's bytes.
    #[wasm_bindgen(js_name = readFile)]
    pub fn read_file(&self, name: &str) -> Option<Vec<u8>> {
        self.0.folder.bytes(name)
    }

    /// Removes a file, if it is there.
    #[wasm_bindgen(js_name = removeFile)]
    pub fn remove_file(&self, name: &str) {
        self.0.folder.remove(name);
    }

    /// Whether bytes from outside are a sound file of that name's kind.
    #[wasm_bindgen(js_name = checkFile)]
    pub fn check_file(&self, name: &str, bytes: Vec<u8>) -> String {
        host::check_file(name, bytes)
    }

    /// Opens this campaign, or none.
    pub fn open(&mut self, name: Option<String>) -> String {
        self.0.open(name.as_deref())
    }

    /// Whether the open campaign must be put in before this request.
    #[wasm_bindgen(
        js_name = campaignUse,
        unchecked_return_type = "'needed' | 'optional' | 'unused'"
    )]
    pub fn campaign_use(&self, name: &str, body: &str) -> String {
        host::campaign_use(name, body).into()
    }

    /// One request of the service.
    pub fn answer(&self, name: &str, body: &str) -> String {
        self.0.answer(name, body)
    }

    /// What requests have made or changed since the last call, in blocks of 16,384 bytes.
    #[wasm_bindgen(
        js_name = takeChanges,
        unchecked_return_type = "{ name: string; length: number; blocks: [index: number, bytes: \
                                 Uint8Array][] }[]"
    )]
    pub fn take_changes(&self) -> Result<Array, JsValue> {
        let changes = Array::new();
        for (name, written) in self.0.folder.take_written() {
            let (change, blocks) = (Object::new(), Array::new());
            for (index, bytes) in written.blocks {
                blocks.push(&Array::of2(&index.into(), &Uint8Array::from(&bytes[..])));
            }
            Reflect::set(&change, &"name".into(), &name.into())?;
            Reflect::set(&change, &"length".into(), &written.length.into())?;
            Reflect::set(&change, &"blocks".into(), &blocks)?;
            changes.push(&change);
        }
        Ok(changes)
    }
}
