use json_sluice::decoder::Decoder;
use json_sluice::web::transform_stream;
use serde_json::Value;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub fn count_values(bytes: &[u8]) -> usize {
    let mut decoder = Decoder::<Value>::new();
    decoder.push(bytes).count() + decoder.end().count()
}

#[wasm_bindgen]
pub fn values(options: JsValue) -> Result<web_sys::TransformStream, JsValue> {
    transform_stream(&options, |value: Value| Ok::<_, String>(Some(value)))
}
