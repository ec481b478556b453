use hardcase_core::{Generated, Generator, Recipe, Size, Source, Strictness, Validator};
use hardcase_ctd::Script;

/// Scripts that a spec can say exactly.
pub const EXACT: [&str; 13] = [
    "INT(1,10^5,n) NEWLINE REP(n,SPACE) INT(-10^9,10^9) END NEWLINE",
    "INT(1,10^5,n) NEWLINE REPI(i,n,SPACE) INT(1,n,p[i]) END NEWLINE ASSERT(UNIQUE(p))",
    "INT(1,9,n) NEWLINE REP(n) INT(0,5,k) REP(k) SPACE INT(1,n) END NEWLINE END",
    "INT(1,9,n) NEWLINE REP(n-1) INT(0,5) SPACE END INT(7,9) NEWLINE",
    "INT(2,99,n) NEWLINE REPI(i,n-1,NEWLINE) INT(1,i+1) END NEWLINE EOF",
    "INT(1,50,h) SPACE INT(1,50,w) NEWLINE ASSERT(h*w <= 60) REP(h) REP(w) REGEX(\"[.#]\") END NEWLINE END",
    "SET(s=0) INT(1,10^4,t) NEWLINE REP(t) INT(1,2*10^5,n) NEWLINE SET(s=s+n)
     REP(n,SPACE) INT(0,9) END NEWLINE ASSERT(s <= 2*10^5) END",
    "INT(2,500,n) SPACE INT(0,10^4,m) NEWLINE REPI(i,m) INT(1,n,a) SPACE INT(1,n,b) NEWLINE ASSERT(a!=b)
     IF(a>b) SET(u[i]=b,v[i]=a) ELSE SET(u[i]=a,v[i]=b) END END IF(m>0) ASSERT(UNIQUE(u,v)) END",
    "INT(1,99,q) NEWLINE REP(q) INT(1,2,k) SPACE IF(k==1) INT(1,9) ELSE INT(1,9,l) SPACE INT(l,9) END NEWLINE END",
    "INT(1,99,n) NEWLINE SET(x=0) REP(n,SPACE) INT(x,50,x) END NEWLINE",
    "INT(1,9,t) NEWLINE REP(t) INT(1,5,n) NEWLINE REPI(i,n,SPACE) INT(1,6,a[i]) ASSERT(a[i]!=3) END NEWLINE
     ASSERT(UNIQUE(a)) UNSET(a) END",
    "INT(1,10^5,n) NEWLINE REGEX(\"[a-c]+\",s) NEWLINE ASSERT(STRLEN(s)==n)",
    "INT(0,9,a) SPACE INT(-9,9,b) NEWLINE IF(a%2==0) ASSERT(b>-3 || a==4) ELSE ASSERT(!(b<a-(-2))) END",
];

pub const OTHERS: [&str; 10] = [
    "WHILEI(i,!ISEOF) INT(1,10^40) NEWLINE END ASSERT(i<=5000)",
    "WHILE(!MATCH(\"0\")) INT(1,9) WHILE(MATCH(\" \")) SPACE REGEX(\"(ab|c)+\") END NEWLINE END STRING(\"0\\n\")",
    "SET(n=1) WHILE(n!=0) INT(0,1000,n) NEWLINE REP(n) INT(1,9) NEWLINE END END",
    "IF(MATCH(\"-\")) INT(-10^9,10^9) ELSE REGEX(\"[a-z-]{2,9}\") END NEWLINE",
    "FLOAT(-1,1,x) SPACE FLOATP(x,2,1,3) SPACE FLOATP(0.001,1e9,2,4,y,SCIENTIFIC) NEWLINE",
    "FLOAT(1e-9,2e-9) SPACE FLOAT(-1e30,1e30,x,SCIENTIFIC) NEWLINE",
    "INT(1,20,n) NEWLINE REPI(i,n) INT(1,99,a[i]) NEWLINE END INT(1,99,x) NEWLINE ASSERT(INARRAY(x,a))",
    "INT(1,10^9,a) SPACE INT(1,10^9,b) SPACE INT(1,10^18,c) NEWLINE ASSERT(a*b==c)",
    "INT(-9,9,a) NEWLINE ASSERT(a/2 == 0)",
    "INT(1,200,n) NEWLINE REPI(i,n) INT(0,n,k) REPI(j,k) SPACE INT(1,i,d[j]) END NEWLINE ASSERT(UNIQUE(d)) UNSET(d) END",
];

pub fn parse(text: &str) -> Script {
    Script::parse("test.ctd", text.as_bytes()).unwrap_or_else(|flaw| panic!("{flaw}\n{text}"))
}

pub fn accepts(validator: &dyn Validator, input: &[u8]) -> bool {
    matches!(validator.validate(input, Strictness::Strict), Ok(Ok(_)))
}

pub fn made(generator: &dyn Generator, seed: u64, size: Size) -> Generated {
    generator.require(&mut Source::random(seed, size), Recipe::default()).unwrap()
}

/// With one piece put in, or one byte replaced by it.
pub fn damaged(text: &[u8], pieces: &[&str], seed: u64) -> Vec<u8> {
    let mut source = Source::uniform(seed, Size::Small);
    let start = source.even(0..=text.len());
    let end = text.len().min(start + source.even(0..=1));
    [&text[..start], source.pick(pieces).as_bytes(), &text[end..]].concat()
}
