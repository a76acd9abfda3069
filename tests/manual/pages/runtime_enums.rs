let (export, receipt) = (given(), given::<&str>());
