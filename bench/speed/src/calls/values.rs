//! Stamped documents and `build!`.

use std::hint::black_box;

use driftlock::{Contract, build};

use super::{Rows, order, product};
use crate::contracts::order::migrate;
use crate::contracts::order::v3::{ItemsItem as Item, Order};

pub(super) fn migrations(rows: &Rows) {
    for items in [5, 500, 50_000] {
        let current = order(items, "quantity", None);
        let from_json = || Order::from_json(black_box(&current)).expect("it is valid");
        for (version, key) in [("3.0.0", "quantity"), ("2.0.0", "amount"), ("1.0.0", "count")] {
            let data = order(items, key, None);
            let stamped = format!(
                r#"{{"stamp_format":1,"contract":"order","schema_version":"{version}","producer":"shop","data":{data}}}"#
            );
            let read = || migrate::read(black_box(&stamped), &()).expect("it is valid");
            assert_eq!(read().value, from_json());
            rows.add(&format!("`migrate::read` of {version}, {} bytes", data.len()), read, "`from_json`", from_json);
        }
    }
}

pub(super) fn literals(rows: &Rows) {
    for items in [1, 500] {
        let products: Vec<_> = (0..items).map(product).collect();
        let products = || black_box(&products).iter().map(String::as_str);
        let built = || {
            let items: Vec<_> = products().map(|product| build!(Item { product, quantity: 2 })).collect();
            build!(Order { items })
        };
        let literal =
            || Order { items: products().map(|product| Item { product: product.to_owned(), quantity: 2 }).collect() };
        assert_eq!(built(), literal());
        rows.add(&format!("`build!`, list of {items}"), built, "Struct literals", literal);
    }
}
