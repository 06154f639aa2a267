//! One JSON object that holds many records, each of which is a row.
//!
//! ```text
//! {"resourceLogs":[{"resource":{…},"scopeLogs":[{"scope":{…},"logRecords":[…]}]}]}   OTLP
//! {"Records":[…]}                                                                    CloudTrail
//! {"events":[…]}, {"logGroup":"…","logEvents":[…]}                                   CloudWatch
//! ```
//!
//! A row is read by itself later, so what its batch says of it is kept beside the index, as its wrapper.

use super::text::write_on_one_line;
use super::value::{Members, Value};
use alloc::vec::Vec;

/// The members that records may be in.
pub const BATCH_KEYS: &str = "resourceLogs Records events logEvents";

/// Calls `visit` with each record of `object` and its wrapper, if `object` is a batch.
pub fn each_record<'a>(object: Value<'a>, visit: &mut dyn FnMut(Value<'a>, &[u8])) {
    let mut wrapper = Vec::new();
    for (name, list) in object.members() {
        // An application may have `events` of its own, so the first must look as the vendor's do.
        let marks: &[&str] = match name {
            b"resourceLogs" => return each_otlp_record(list, visit),
            b"Records" => &["eventTime"],
            b"events" | b"logEvents" => &["timestamp", "message"],
            _ => continue,
        };
        if list.items().next().is_some_and(|first| marks.iter().all(|mark| first.member(mark.as_bytes()).is_some())) {
            let mut members = Members::open(&mut wrapper);
            members.copy(object, Some(name));
            members.close();
            return list.items().for_each(|record| visit(record, &wrapper));
        }
    }
}

fn items_of<'a>(object: Value<'a>, name: &[u8]) -> impl Iterator<Item = Value<'a>> + use<'a> {
    object.member(name).into_iter().flat_map(Value::items)
}

/// The wrapper has the resource's attributes, and the `scope`.
fn each_otlp_record<'a>(resource_logs: Value<'a>, visit: &mut dyn FnMut(Value<'a>, &[u8])) {
    let mut wrapper = Vec::new();
    for of_resource in resource_logs.items() {
        let attributes = of_resource.member(b"resource").and_then(|resource| resource.member(b"attributes"));
        for of_scope in items_of(of_resource, b"scopeLogs") {
            wrapper.clear();
            let mut members = Members::open(&mut wrapper);
            write_pairs(attributes, &mut members, 0);
            if let Some(scope) = of_scope.member(b"scope") {
                let mut inner = Members::open(members.key(b"scope"));
                inner.copy(scope, Some(b"attributes"));
                write_pairs(scope.member(b"attributes"), &mut inner, 0);
                inner.close();
            }
            members.close();
            items_of(of_scope, b"logRecords").for_each(|record| visit(record, &wrapper));
        }
    }
}

/// Appends the attributes of an OTLP record as one object, with those of a body that is a map. Returns whether it is one.
pub fn write_otlp_attributes(record: Value, out: &mut Vec<u8>) -> bool {
    if !record.members().any(|(name, _)| matches!(name, b"timeUnixNano" | b"observedTimeUnixNano" | b"severityNumber"))
    {
        return false;
    }
    let mut members = Members::open(out);
    let map = record.member(b"body").and_then(|body| body.member(b"kvlistValue"));
    write_pairs(map.and_then(|map| map.member(b"values")), &mut members, 0);
    write_pairs(record.member(b"attributes"), &mut members, 0);
    members.close();
    true
}

/// Writes `[{"key":"a","value":{"intValue":"1"}}]` as `"a":1`.
fn write_pairs(list: Option<Value>, members: &mut Members, depth: usize) {
    for pair in list.into_iter().flat_map(Value::items) {
        if let Some([b'"', name @ .., b'"']) = pair.member(b"key").map(Value::json) {
            write_any_value(pair.member(b"value"), members.written_key(name), depth);
        }
    }
}

fn write_any_value(any: Option<Value>, out: &mut Vec<u8>, depth: usize) {
    /// What is deeper stays as it is written, which bounds the stack and the time.
    const MAX_DEPTH: usize = 8;
    let Some((kind, value)) = any.and_then(|any| any.members().next()) else { return out.extend_from_slice(b"null") };
    match (kind, value.json()) {
        (b"kvlistValue", _) if depth < MAX_DEPTH => {
            let mut members = Members::open(out);
            write_pairs(value.member(b"values"), &mut members, depth + 1);
            members.close();
        }
        (b"arrayValue", _) if depth < MAX_DEPTH => {
            out.push(b'[');
            for (place, item) in items_of(value, b"values").enumerate() {
                out.extend_from_slice(if place > 0 { b"," } else { b"" });
                write_any_value(Some(item), out, depth + 1);
            }
            out.push(b']');
        }
        // Protocol Buffers write an integer of 64 bits as a string.
        (b"intValue", [b'"', digits @ .., b'"']) if super::amount::is_integer(digits, 19) => {
            out.extend_from_slice(digits)
        }
        (_, json) => write_on_one_line(json, out),
    }
}
