--
-- PostgreSQL database dump
--


-- Dumped from database version 15.18 (Debian 15.18-0+deb12u1)
-- Dumped by pg_dump version 15.18 (Debian 15.18-0+deb12u1)

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: clock; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.clock (
    service_at bigint NOT NULL,
    wall_ms bigint NOT NULL
);


--
-- Name: commands; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.commands (
    match_id text NOT NULL COLLATE pg_catalog."C",
    "position" integer NOT NULL,
    issued_at bigint NOT NULL,
    kind text NOT NULL,
    seat integer,
    data text NOT NULL
);


--
-- Name: ladder_results; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.ladder_results (
    ladder_id text NOT NULL COLLATE pg_catalog."C",
    number integer NOT NULL,
    result text NOT NULL
);


--
-- Name: ladder_tallies; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.ladder_tallies (
    ladder_id text NOT NULL COLLATE pg_catalog."C",
    player text NOT NULL COLLATE pg_catalog."C",
    opponent text NOT NULL COLLATE pg_catalog."C",
    pairs_won bigint NOT NULL,
    pairs_split bigint NOT NULL,
    pairs_lost bigint NOT NULL,
    singles_won bigint NOT NULL,
    singles_lost bigint NOT NULL
);


--
-- Name: ladders; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.ladders (
    id text NOT NULL COLLATE pg_catalog."C",
    state text NOT NULL,
    open_for text COLLATE pg_catalog."C",
    idle_at bigint NOT NULL,
    ended_ms bigint
);


--
-- Name: matches; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.matches (
    id text NOT NULL COLLATE pg_catalog."C",
    spec text NOT NULL,
    private integer NOT NULL,
    sealed integer NOT NULL,
    queue text COLLATE pg_catalog."C",
    ladder_id text COLLATE pg_catalog."C",
    ladder_slot bigint,
    status integer NOT NULL,
    summary text NOT NULL,
    check_at bigint,
    ended_ms bigint
);


--
-- Name: players; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.players (
    name_key text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL,
    salt text NOT NULL,
    house integer NOT NULL
);


--
-- Name: requests; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.requests (
    request_key text NOT NULL COLLATE pg_catalog."C",
    fingerprint text NOT NULL,
    result text NOT NULL,
    created_ms bigint NOT NULL
);


--
-- Name: scopa_schema; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.scopa_schema (
    version integer NOT NULL
);


--
-- Name: seats; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.seats (
    match_id text NOT NULL COLLATE pg_catalog."C",
    player text NOT NULL COLLATE pg_catalog."C",
    joined integer NOT NULL,
    status integer NOT NULL
);


--
-- Name: tokens; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.tokens (
    hash text NOT NULL COLLATE pg_catalog."C",
    player text NOT NULL COLLATE pg_catalog."C",
    revoked_at bigint
);


--
-- Data for Name: clock; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.clock (service_at, wall_ms) FROM stdin;
1298	1798190685340
\.


--
-- Data for Name: commands; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.commands (match_id, "position", issued_at, kind, seat, data) FROM stdin;
1map88p14zmxk2mdcey9	0	154	join	0	anna
1map88p14zmxk2mdcey9	1	196	join	1	Niccolò
1map88p31n5jxx7fh5ar	0	217	join	0	anna
1map88p31n5jxx7fh5ar	1	233	join	1	Niccolò
1map88p4bzy9dsrm7css	0	256	join	0	anna
1map88p4bzy9dsrm7css	1	276	join	1	Niccolò
1map88p14zmxk2mdcey9	2	289	move	1	AH
1map88p14zmxk2mdcey9	3	297	move	0	3SxAH+2C
1map88p14zmxk2mdcey9	4	308	move	1	5S
1map88p14zmxk2mdcey9	5	315	move	0	4H
1map88p14zmxk2mdcey9	6	325	move	1	QHx4H+5S
1map88p14zmxk2mdcey9	7	333	move	0	KDxKH
1map88p14zmxk2mdcey9	8	342	move	1	3C
1map88p14zmxk2mdcey9	9	351	move	0	2S
1map88p14zmxk2mdcey9	10	356	move	1	4C
1map88p14zmxk2mdcey9	11	364	move	0	5Hx2S+3C
1map88p14zmxk2mdcey9	12	375	move	1	6H
1map88p14zmxk2mdcey9	13	387	move	0	QS
1map88p14zmxk2mdcey9	14	398	move	1	5C
1map88p14zmxk2mdcey9	15	408	move	0	2H
1map88p14zmxk2mdcey9	16	422	move	1	JSxJH
1map88p14zmxk2mdcey9	17	431	move	0	5Dx5C
1map88p14zmxk2mdcey9	18	440	move	1	QDxQS
1map88p14zmxk2mdcey9	19	452	move	0	7Cx7H
1map88p14zmxk2mdcey9	20	463	move	1	3D
1map88p14zmxk2mdcey9	21	475	move	0	3Hx3D
1map88p14zmxk2mdcey9	22	483	move	1	6Dx6H
1map88p14zmxk2mdcey9	23	492	move	0	6Sx2H+4C
1map88p14zmxk2mdcey9	24	500	move	1	6C
1map88p14zmxk2mdcey9	25	512	move	0	KC
1map88p14zmxk2mdcey9	26	520	move	1	AS
1map88p14zmxk2mdcey9	27	532	move	0	ACxAS
1map88p14zmxk2mdcey9	28	554	move	1	4S
1map88p14zmxk2mdcey9	29	566	move	0	4Dx4S
1map88p14zmxk2mdcey9	30	577	move	1	JD
1map88p14zmxk2mdcey9	31	586	move	0	KSxKC
1map88p14zmxk2mdcey9	32	594	move	1	2D
1map88p14zmxk2mdcey9	33	602	move	0	AD
1map88p14zmxk2mdcey9	34	619	move	1	7DxAD+6C
1map88p14zmxk2mdcey9	35	625	move	0	JCxJD
1map88p14zmxk2mdcey9	36	633	move	1	7S
1map88p14zmxk2mdcey9	37	642	move	0	QCx2D+7S
1map88p31n5jxx7fh5ar	2	661	move	0	4H
1map88p31n5jxx7fh5ar	3	669	move	1	5S
1map88p31n5jxx7fh5ar	4	678	move	2	AH
1map88p31n5jxx7fh5ar	5	689	move	0	7HxAH+6H
1map88p31n5jxx7fh5ar	6	698	move	1	KD
1map88p31n5jxx7fh5ar	7	709	move	2	2C
1map88p31n5jxx7fh5ar	8	717	move	0	QHxQS
1map88p31n5jxx7fh5ar	9	726	resignation	0	arrivederci
1map88p4bzy9dsrm7css	2	741	move	1	AH
1map88p4bzy9dsrm7css	3	752	move	0	3SxAH+2C
1map88p4bzy9dsrm7css	4	761	move	1	5S
1map88p4bzy9dsrm7css	5	772	move	0	4H
1map88p4bzy9dsrm7css	6	778	move	1	QHx4H+5S
1map88p4bzy9dsrm7css	7	787	move	0	KDxKH
1map88p4bzy9dsrm7css	8	798	move	1	3C
1map88p4bzy9dsrm7css	9	807	move	0	2S
1map88p4bzy9dsrm7css	10	822	move	1	4C
1map88p4bzy9dsrm7css	11	831	move	0	5Hx2S+3C
1map88p4bzy9dsrm7css	12	838	move	1	6H
1map88p4bzy9dsrm7css	13	847	move	0	QS
1map88p4bzy9dsrm7css	14	852	move	1	5C
1map88p4bzy9dsrm7css	15	864	move	0	2H
1map88p4bzy9dsrm7css	16	869	move	1	JSxJH
1map88p4bzy9dsrm7css	17	873	move	0	5Dx5C
1map88p4bzy9dsrm7css	18	877	move	1	QDxQS
1map88p4bzy9dsrm7css	19	880	move	0	7Cx7H
1map88p4bzy9dsrm7css	20	884	move	1	3D
1map88p4bzy9dsrm7css	21	888	move	0	3Hx3D
1map88p4bzy9dsrm7css	22	892	move	1	6Dx6H
1map88p4bzy9dsrm7css	23	896	move	0	6Sx2H+4C
1map88p4bzy9dsrm7css	24	900	move	1	6C
1map88p4bzy9dsrm7css	25	906	move	0	KC
1map88p4bzy9dsrm7css	26	911	move	1	AS
1map88p4bzy9dsrm7css	27	915	move	0	ACxAS
1map88p4bzy9dsrm7css	28	919	move	1	4S
1map88p4bzy9dsrm7css	29	922	move	0	4Dx4S
1map88p4bzy9dsrm7css	30	926	move	1	JD
1map88p4bzy9dsrm7css	31	929	move	0	KSxKC
1map88p4bzy9dsrm7css	32	931	move	1	2D
1map88p4bzy9dsrm7css	33	934	move	0	AD
1map88p4bzy9dsrm7css	34	937	move	1	7DxAD+6C
1map88p4bzy9dsrm7css	35	940	move	0	JCxJD
1map88p4bzy9dsrm7css	36	943	move	1	7S
1map88p4bzy9dsrm7css	37	947	move	0	QCx2D+7S
1map88p4bzy9dsrm7css	38	950	move	0	AD
1map88p4bzy9dsrm7css	39	953	move	1	ACxAD
1map88p4bzy9dsrm7css	40	956	move	0	3Cx3H
1map88p4bzy9dsrm7css	41	959	move	1	2H
1map88ptp19rk0b2vf72	0	965	join	0	anna
1map88ptp19rk0b2vf72	1	973	join	1	Niccolò
1map88ptp19rk0b2vf72	2	977	leave	1	
1map88pvh5t1rrmsa0qk	0	990	open	\N	
1map88pvh5t1rrmsa0qk	2	1004	join	0	greedy
1map88pvh5t1rrmsa0qk	4	1016	move	0	JS
1map88pvh5t1rrmsa0qk	6	1023	move	0	2H
1map88pvh5t1rrmsa0qk	8	1031	move	0	7Hx2H+5H
1map88pvh5t1rrmsa0qk	12	1058	move	0	4H
1map88pvh5t1rrmsa0qk	14	1065	move	0	4Dx4H
1map88pvh5t1rrmsa0qk	16	1076	move	0	6Sx6D
1map88pvh5t1rrmsa0qk	18	1084	move	0	5C
1map88pvh5t1rrmsa0qk	20	1092	move	0	3S
1map88pvh5t1rrmsa0qk	22	1100	move	0	JDxJS
1map88pvh5t1rrmsa0qk	24	1110	move	0	5Dx5C
1map88pvh5t1rrmsa0qk	26	1118	move	0	QS
1map88pvh5t1rrmsa0qk	28	1126	move	0	QCxQS
1map88pvh5t1rrmsa0qk	30	1133	move	0	JC
1map88pvh5t1rrmsa0qk	32	1142	move	0	JHxJC
1map88pvh5t1rrmsa0qk	34	1150	move	0	ADxAC
1map88pvh5t1rrmsa0qk	36	1157	move	0	2S
1map88pvh5t1rrmsa0qk	38	1164	move	0	2Cx2S
1map88q10hd0rwvf7mc2	1	1183	join	0	random
1map88q110g22q3q4nrt	1	1183	join	1	random
1map88q11n3erfj708v5	1	1183	join	0	random
1map88q110g22q3q4nrt	3	1194	move	1	5Hx5D
1map88q110g22q3q4nrt	4	1201	move	0	3C
1map88q110g22q3q4nrt	5	1209	move	1	3Dx3C
1map88q110g22q3q4nrt	6	1215	move	0	KC
1map88q110g22q3q4nrt	7	1220	move	1	KSxKC
1map88q110g22q3q4nrt	8	1227	move	0	6H
1map88q110g22q3q4nrt	9	1232	move	1	7Sx7C
1map88q110g22q3q4nrt	10	1237	move	0	5C
1map88q110g22q3q4nrt	11	1245	move	1	QCx4D+5C
1map88q110g22q3q4nrt	12	1252	move	0	2C
1map88q110g22q3q4nrt	13	1257	move	1	AD
1map88q110g22q3q4nrt	14	1263	move	0	JCxAD+7H
1map88q110g22q3q4nrt	15	1268	move	1	AC
1map88q110g22q3q4nrt	16	1276	move	0	6Dx6H
1map88q110g22q3q4nrt	17	1284	move	1	6C
1map88q110g22q3q4nrt	18	1292	move	0	3SxAC+2C
1map88q110g22q3q4nrt	19	1299	move	1	2D
1map88q110g22q3q4nrt	20	1305	move	0	3H
1map88q110g22q3q4nrt	21	1314	move	1	QDx3H+6C
1map88q110g22q3q4nrt	22	1322	move	0	QH
1map88q110g22q3q4nrt	23	1329	move	1	JD
1map88q110g22q3q4nrt	24	1336	move	0	KHx2D+JD
1map88q110g22q3q4nrt	25	1342	move	1	JS
1map88q110g22q3q4nrt	26	1349	move	0	4C
1map88q110g22q3q4nrt	27	1355	move	1	JHxJS
1map88q110g22q3q4nrt	28	1361	move	0	4Sx4C
1map88q110g22q3q4nrt	29	1367	move	1	4H
1map88q110g22q3q4nrt	30	1372	move	0	5S
1map88q110g22q3q4nrt	31	1377	move	1	6S
1map88q110g22q3q4nrt	32	1384	move	0	KDx4H+6S
1map88q110g22q3q4nrt	33	1389	move	1	7D
1map88q110g22q3q4nrt	34	1394	move	0	AS
1map88q110g22q3q4nrt	35	1398	move	1	QSxQH
1map88q110g22q3q4nrt	36	1404	move	0	AHxAS
1map88q110g22q3q4nrt	37	1409	move	1	2H
1map88q110g22q3q4nrt	38	1414	move	0	2Sx2H
1map88pvh5t1rrmsa0qk	1	1000	join	1	random
1map88pvh5t1rrmsa0qk	3	1011	move	1	7Sx2D+5S
1map88pvh5t1rrmsa0qk	5	1019	move	1	4Sx4C
1map88pvh5t1rrmsa0qk	7	1026	move	1	5H
1map88pvh5t1rrmsa0qk	9	1036	move	1	KC
1map88pvh5t1rrmsa0qk	11	1051	move	1	QH
1map88q10hd0rwvf7mc2	18	1297	move	0	5C
1map88q11n3erfj708v5	18	1297	move	0	6D
1map88q10hd0rwvf7mc2	19	1302	move	1	AH
1map88q11n3erfj708v5	19	1302	move	1	AC
1map88q10hd0rwvf7mc2	20	1309	move	0	3S
1map88q11n3erfj708v5	20	1309	move	0	3Hx3S
1map88q10hd0rwvf7mc2	21	1318	move	1	7DxAH+6S
1map88q11n3erfj708v5	21	1318	move	1	JDxJC
1map88q10hd0rwvf7mc2	22	1325	move	0	5Dx5C
1map88q11n3erfj708v5	22	1325	move	0	QHxQC
1map88q10hd0rwvf7mc2	23	1332	move	1	AS
1map88q11n3erfj708v5	23	1332	move	1	JSxAC+7H
1map88q10hd0rwvf7mc2	24	1339	move	0	QSxAS+JS
1map88q11n3erfj708v5	24	1339	move	0	4C
1map88q10hd0rwvf7mc2	25	1345	move	1	7C
1map88q11n3erfj708v5	25	1345	move	1	QD
1map88q10hd0rwvf7mc2	26	1353	move	0	JD
1map88q11n3erfj708v5	26	1353	move	0	KHxKC
1map88q10hd0rwvf7mc2	27	1358	move	1	KDxKS
1map88q11n3erfj708v5	27	1358	move	1	6Sx6D
1map88q10hd0rwvf7mc2	28	1364	move	0	QC
1map88q11n3erfj708v5	28	1364	move	0	5S
1map88q10hd0rwvf7mc2	29	1370	move	1	3Hx3S
1map88q11n3erfj708v5	29	1370	move	1	4Hx4C
1map88q10hd0rwvf7mc2	30	1374	move	0	JHxJD
1map88q11n3erfj708v5	30	1374	move	0	4S
1map88q10hd0rwvf7mc2	31	1380	move	1	6C
1map88q11n3erfj708v5	31	1380	move	1	JH
1map88q10hd0rwvf7mc2	32	1387	move	0	JC
1map88q11n3erfj708v5	32	1387	move	0	KD
1map88q10hd0rwvf7mc2	33	1391	move	1	6Hx6C
1map88q11n3erfj708v5	33	1391	move	1	QSxQD
1map88q10hd0rwvf7mc2	34	1396	move	0	2C
1map88q11n3erfj708v5	34	1396	move	0	AS
1map88q10hd0rwvf7mc2	35	1401	move	1	KHx2C+JC
1map88q11n3erfj708v5	35	1401	move	1	2H
1map88q10hd0rwvf7mc2	36	1406	move	0	2S
1map88q11n3erfj708v5	36	1406	move	0	AHxAS
1map88q10hd0rwvf7mc2	37	1411	move	1	AC
1map88q11n3erfj708v5	37	1411	move	1	7Dx2H+5S
1map88q10hd0rwvf7mc2	38	1423	move	0	ADxAC
1map88q11n3erfj708v5	38	1423	move	0	2S
1map88pvh5t1rrmsa0qk	10	1047	move	0	KSxKC
1map88pvh5t1rrmsa0qk	13	1061	move	1	3C
1map88pvh5t1rrmsa0qk	15	1071	move	1	3Dx3C
1map88pvh5t1rrmsa0qk	17	1080	move	1	QDxQH
1map88pvh5t1rrmsa0qk	19	1088	move	1	AH
1map88pvh5t1rrmsa0qk	21	1096	move	1	ASxAH
1map88pvh5t1rrmsa0qk	23	1106	move	1	7D
1map88pvh5t1rrmsa0qk	25	1114	move	1	7Cx7D
1map88pvh5t1rrmsa0qk	27	1122	move	1	KD
1map88pvh5t1rrmsa0qk	29	1129	move	1	3Hx3S
1map88pvh5t1rrmsa0qk	31	1137	move	1	6C
1map88pvh5t1rrmsa0qk	33	1146	move	1	AC
1map88pvh5t1rrmsa0qk	35	1153	move	1	KHxKD
1map88pvh5t1rrmsa0qk	37	1160	move	1	6Hx6C
1map88q10hd0rwvf7mc2	0	1174	open	\N	
1map88q110g22q3q4nrt	0	1174	open	\N	
1map88q11n3erfj708v5	0	1174	open	\N	
1map88q10hd0rwvf7mc2	2	1187	join	1	greedy
1map88q110g22q3q4nrt	2	1187	join	0	greedy
1map88q11n3erfj708v5	2	1187	join	1	greedy
1map88q10hd0rwvf7mc2	3	1198	move	1	7Sx2D+5S
1map88q11n3erfj708v5	3	1198	move	1	5Hx5D
1map88q10hd0rwvf7mc2	4	1205	move	0	JS
1map88q11n3erfj708v5	4	1205	move	0	6H
1map88q10hd0rwvf7mc2	5	1212	move	1	4Sx4C
1map88q11n3erfj708v5	5	1212	move	1	KSx4D+6H
1map88q10hd0rwvf7mc2	6	1217	move	0	7H
1map88q11n3erfj708v5	6	1217	move	0	3C
1map88q10hd0rwvf7mc2	7	1223	move	1	5H
1map88q11n3erfj708v5	7	1223	move	1	3Dx3C
1map88q10hd0rwvf7mc2	8	1229	move	0	2H
1map88q11n3erfj708v5	8	1229	move	0	KC
1map88q10hd0rwvf7mc2	9	1234	move	1	QHx2H+7H
1map88q11n3erfj708v5	9	1234	move	1	7Sx7C
1map88q10hd0rwvf7mc2	10	1240	move	0	4H
1map88q11n3erfj708v5	10	1240	move	0	JC
1map88q10hd0rwvf7mc2	11	1248	move	1	KCx4H+6D
1map88q11n3erfj708v5	11	1248	move	1	QC
1map88q10hd0rwvf7mc2	12	1254	move	0	KS
1map88q11n3erfj708v5	12	1254	move	0	2C
1map88q10hd0rwvf7mc2	13	1260	move	1	3C
1map88q11n3erfj708v5	13	1260	move	1	AD
1map88q10hd0rwvf7mc2	14	1266	move	0	4D
1map88q11n3erfj708v5	14	1266	move	0	5C
1map88q10hd0rwvf7mc2	15	1272	move	1	QDx4D+5H
1map88q11n3erfj708v5	15	1272	move	1	6CxAD+5C
1map88q10hd0rwvf7mc2	16	1280	move	0	6S
1map88q11n3erfj708v5	16	1280	move	0	3S
1map88q10hd0rwvf7mc2	17	1288	move	1	3Dx3C
1map88q11n3erfj708v5	17	1288	move	1	2Dx2C
\.


--
-- Data for Name: ladder_results; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.ladder_results (ladder_id, number, result) FROM stdin;
1map88pvbr00yse2m4rm	1	[["greedy", "random"], 1, "1map88pvh5t1rrmsa0qk", "score", null, "", [1, 2]]
1map88pvbr00yse2m4rm	2	[["random", "greedy"], 1, "1map88q10hd0rwvf7mc2", "score", null, "", [0, 4]]
1map88pvbr00yse2m4rm	3	[["greedy", "random"], 0, "1map88q110g22q3q4nrt", "score", null, "", [4, 0]]
1map88pvbr00yse2m4rm	4	[["random", "greedy"], 1, "1map88q11n3erfj708v5", "score", null, "", [0, 4]]
\.


--
-- Data for Name: ladder_tallies; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.ladder_tallies (ladder_id, player, opponent, pairs_won, pairs_split, pairs_lost, singles_won, singles_lost) FROM stdin;
1map88pvbr00yse2m4rm	greedy	random	1	1	0	0	0
\.


--
-- Data for Name: ladders; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.ladders (id, state, open_for, idle_at, ended_ms) FROM stdin;
1map88pvbr00yse2m4rm	{"id":"1map88pvbr00yse2m4rm","creator":"anna","terms":{"format":"round_robin","rules":{"preset":"family","target":1},"clock":null,"pairs":2,"seed":"1d433c81f3dccc966e90ffd7c61f00f512fbfd07148ff202909af85edc58ce77","seed_chosen":false,"concurrency":128,"sprt":null,"patience":30,"supervised":false},"entrants":{"greedy":{"joined":false,"house":false,"withdrawal":"","seen":0.989,"unseen_until":0,"window":13,"faults":0,"streak":0,"strikes":0,"matches":4,"wins":3,"forfeits":0,"walkovers":0,"last_forfeit":"","deals":4,"points":{"cards":4,"diamonds":3,"settebello":3,"primiera":3,"sweeps":0},"thinking":[72,0.432,0.011],"thinking_alone":[18,0.086,0.011]},"random":{"joined":false,"house":false,"withdrawal":"","seen":0.989,"unseen_until":0,"window":13,"faults":0,"streak":0,"strikes":0,"matches":4,"wins":1,"forfeits":0,"walkovers":0,"last_forfeit":"","deals":4,"points":{"cards":0,"diamonds":0,"settebello":1,"primiera":1,"sweeps":0},"thinking":[72,0.427,0.012],"thinking_alone":[18,0.074,0.007]}},"since":0.985,"end":"finished","run":0,"heard":null,"games":[],"drawn":4,"settled":4,"slots":4,"evidence":[0,0,0,0,0]}	\N	0	1798190685475
\.


--
-- Data for Name: matches; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.matches (id, spec, private, sealed, queue, ladder_id, ladder_slot, status, summary, check_at, ended_ms) FROM stdin;
1map88p4bzy9dsrm7css	{"created_ms":1798190684299,"rules":{"preset":"family","seats":2,"sides":2,"hand_size":3,"table_size":4,"target":11,"capture":"sum","leftovers":"last_player","kings_redeal":false,"napola":false,"re_bello":false},"seed":"6b86b273ff34fce19d6b804eff5a3f5747ada4eaa22f1d49c01e52ddb7875b4b","reserved":["anna","Niccol\\u00f2"],"time_control":[3600000,5000],"wait_timeout_ms":600000,"idle_timeout_ms":86400000,"private":false,"seed_chosen":true,"illegal_move_forfeits":false,"queue":null,"ladder_id":null,"ladder_slot":null}	0	0	\N	\N	\N	2	{"players":["anna","Niccol\\u00f2"],"joined":[true,true],"outcome":null,"totals":[]}	3600276	\N
1map88p14zmxk2mdcey9	{"created_ms":1798190684196,"rules":{"preset":"classic","seats":2,"sides":2,"hand_size":3,"table_size":4,"target":4,"capture":"sum","leftovers":"last_capturer","kings_redeal":true,"napola":false,"re_bello":false},"seed":"6b86b273ff34fce19d6b804eff5a3f5747ada4eaa22f1d49c01e52ddb7875b4b","reserved":["anna","Niccol\\u00f2"],"time_control":null,"wait_timeout_ms":600000,"idle_timeout_ms":86400000,"private":false,"seed_chosen":true,"illegal_move_forfeits":false,"queue":null,"ladder_id":null,"ladder_slot":null}	0	0	\N	\N	\N	3	{"players":["anna","Niccol\\u00f2"],"joined":[true,true],"outcome":["score",0,null,""],"totals":[4,1]}	\N	1798190684695
1map88p31n5jxx7fh5ar	{"created_ms":1798190684257,"rules":{"preset":"trio","seats":3,"sides":3,"hand_size":3,"table_size":4,"target":11,"capture":"sum","leftovers":"last_capturer","kings_redeal":true,"napola":false,"re_bello":false},"seed":"6b86b273ff34fce19d6b804eff5a3f5747ada4eaa22f1d49c01e52ddb7875b4b","reserved":["anna","Niccol\\u00f2","Niccol\\u00f2"],"time_control":null,"wait_timeout_ms":600000,"idle_timeout_ms":86400000,"private":true,"seed_chosen":true,"illegal_move_forfeits":false,"queue":null,"ladder_id":null,"ladder_slot":null}	1	0	\N	\N	\N	3	{"players":["anna","Niccol\\u00f2","Niccol\\u00f2"],"joined":[true,true,true],"outcome":["resignation",null,0,"arrivederci"],"totals":[0,0,0]}	\N	1798190684777
1map88ptp19rk0b2vf72	{"created_ms":1798190685014,"rules":{"preset":"pairs","seats":4,"sides":2,"hand_size":3,"table_size":4,"target":11,"capture":"sum","leftovers":"last_capturer","kings_redeal":true,"napola":true,"re_bello":false},"seed":"36db29436886716a8fc4cbddda7fba7c1299d184b2c1a4bca497a2e0557613ac","reserved":["","","",""],"time_control":null,"wait_timeout_ms":600000,"idle_timeout_ms":86400000,"private":false,"seed_chosen":false,"illegal_move_forfeits":false,"queue":"[\\"pairs\\", {\\"napola\\": true}, null]","ladder_id":null,"ladder_slot":null}	0	0	["pairs", {"napola": true}, null]	\N	\N	1	{"players":["anna","","",""],"joined":[true,false,false,false],"outcome":null,"totals":[]}	600965	\N
1map88q10hd0rwvf7mc2	{"created_ms":1798190685216,"rules":{"preset":"family","seats":2,"sides":2,"hand_size":3,"table_size":4,"target":1,"capture":"sum","leftovers":"last_player","kings_redeal":false,"napola":false,"re_bello":false},"seed":"6409ad6bd21e8bd89c31e1046efeaf83a629f908db2d16b8b6a20cf03294bdce","reserved":["random","greedy"],"time_control":null,"wait_timeout_ms":600000,"idle_timeout_ms":86400000,"private":false,"seed_chosen":false,"illegal_move_forfeits":true,"queue":null,"ladder_id":"1map88pvbr00yse2m4rm","ladder_slot":2}	0	0	\N	1map88pvbr00yse2m4rm	2	3	{"players":["random","greedy"],"joined":[true,true],"outcome":["score",1,null,""],"totals":[0,4]}	\N	1798190685471
1map88pvh5t1rrmsa0qk	{"created_ms":1798190685041,"rules":{"preset":"family","seats":2,"sides":2,"hand_size":3,"table_size":4,"target":1,"capture":"sum","leftovers":"last_player","kings_redeal":false,"napola":false,"re_bello":false},"seed":"6409ad6bd21e8bd89c31e1046efeaf83a629f908db2d16b8b6a20cf03294bdce","reserved":["greedy","random"],"time_control":null,"wait_timeout_ms":600000,"idle_timeout_ms":86400000,"private":false,"seed_chosen":false,"illegal_move_forfeits":true,"queue":null,"ladder_id":"1map88pvbr00yse2m4rm","ladder_slot":1}	0	0	\N	1map88pvbr00yse2m4rm	1	3	{"players":["greedy","random"],"joined":[true,true],"outcome":["score",1,null,""],"totals":[1,2]}	\N	1798190685210
1map88q110g22q3q4nrt	{"created_ms":1798190685217,"rules":{"preset":"family","seats":2,"sides":2,"hand_size":3,"table_size":4,"target":1,"capture":"sum","leftovers":"last_player","kings_redeal":false,"napola":false,"re_bello":false},"seed":"ee69f47460161c3dcebc402571a881d44d32b33fc1c8f0429931ffa1a5ee0a38","reserved":["greedy","random"],"time_control":null,"wait_timeout_ms":600000,"idle_timeout_ms":86400000,"private":false,"seed_chosen":false,"illegal_move_forfeits":true,"queue":null,"ladder_id":"1map88pvbr00yse2m4rm","ladder_slot":3}	0	0	\N	1map88pvbr00yse2m4rm	3	3	{"players":["greedy","random"],"joined":[true,true],"outcome":["score",0,null,""],"totals":[4,0]}	\N	1798190685464
1map88q11n3erfj708v5	{"created_ms":1798190685217,"rules":{"preset":"family","seats":2,"sides":2,"hand_size":3,"table_size":4,"target":1,"capture":"sum","leftovers":"last_player","kings_redeal":false,"napola":false,"re_bello":false},"seed":"ee69f47460161c3dcebc402571a881d44d32b33fc1c8f0429931ffa1a5ee0a38","reserved":["random","greedy"],"time_control":null,"wait_timeout_ms":600000,"idle_timeout_ms":86400000,"private":false,"seed_chosen":false,"illegal_move_forfeits":true,"queue":null,"ladder_id":"1map88pvbr00yse2m4rm","ladder_slot":4}	0	0	\N	1map88pvbr00yse2m4rm	4	3	{"players":["random","greedy"],"joined":[true,true],"outcome":["score",1,null,""],"totals":[0,4]}	\N	1798190685471
\.


--
-- Data for Name: players; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.players (name_key, name, salt, house) FROM stdin;
greedy	greedy	55840cb76836d2226735e1eb0e0c197a	1
random	random	2bc9b8e64c9dfec93c964c301a800572	1
niccolò	Niccolò	fde8809b710d8ae6e0fbd50715b3e91b	0
revoked	revoked	1b2c03f964f1c4bca94734835e6fa461	0
anna	anna	dc1ad959353c2d69365af9e973339e63	0
\.


--
-- Data for Name: requests; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.requests (request_key, fingerprint, result, created_ms) FROM stdin;
\.


--
-- Data for Name: scopa_schema; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.scopa_schema (version) FROM stdin;
1
\.


--
-- Data for Name: seats; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.seats (match_id, player, joined, status) FROM stdin;
1map88p4bzy9dsrm7css	anna	1	2
1map88p4bzy9dsrm7css	Niccolò	1	2
1map88p14zmxk2mdcey9	anna	1	3
1map88p14zmxk2mdcey9	Niccolò	1	3
1map88p31n5jxx7fh5ar	anna	1	3
1map88p31n5jxx7fh5ar	Niccolò	1	3
1map88ptp19rk0b2vf72	anna	1	1
1map88pvh5t1rrmsa0qk	random	1	3
1map88pvh5t1rrmsa0qk	greedy	1	3
1map88q110g22q3q4nrt	random	1	3
1map88q110g22q3q4nrt	greedy	1	3
1map88q11n3erfj708v5	random	1	3
1map88q10hd0rwvf7mc2	greedy	1	3
1map88q11n3erfj708v5	greedy	1	3
1map88q10hd0rwvf7mc2	random	1	3
\.


--
-- Data for Name: tokens; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.tokens (hash, player, revoked_at) FROM stdin;
7f54491455722c4e5ff495fa82dc4c5d07676fab2b818705bd1078b24a869165	greedy	\N
d3288b2f1d285bd43ec77cae16c5033a16a38d53cadc9971a879e2c58b39be26	random	\N
3dccc630f02da928e032433c40d961a5b0f25b017aae13177ddbcd5ea9077c1e	anna	\N
83a80ca37082eb55911ff5a1295987fb9ed87f5283ae2c94bf0a805096a79425	Niccolò	\N
3131bf1301d7a9f069541265948d00f4fee982166c45dde729fab78a4e706c3a	revoked	0
\.


--
-- Name: commands commands_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.commands
    ADD CONSTRAINT commands_pkey PRIMARY KEY (match_id, "position");


--
-- Name: ladder_results ladder_results_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.ladder_results
    ADD CONSTRAINT ladder_results_pkey PRIMARY KEY (ladder_id, number);


--
-- Name: ladder_tallies ladder_tallies_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.ladder_tallies
    ADD CONSTRAINT ladder_tallies_pkey PRIMARY KEY (ladder_id, player, opponent);


--
-- Name: ladders ladders_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.ladders
    ADD CONSTRAINT ladders_pkey PRIMARY KEY (id);


--
-- Name: matches matches_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.matches
    ADD CONSTRAINT matches_pkey PRIMARY KEY (id);


--
-- Name: players players_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.players
    ADD CONSTRAINT players_pkey PRIMARY KEY (name_key);


--
-- Name: requests requests_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.requests
    ADD CONSTRAINT requests_pkey PRIMARY KEY (request_key);


--
-- Name: seats seats_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.seats
    ADD CONSTRAINT seats_pkey PRIMARY KEY (match_id, player);


--
-- Name: tokens tokens_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.tokens
    ADD CONSTRAINT tokens_pkey PRIMARY KEY (hash);


--
-- Name: ladders_active; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ladders_active ON public.ladders USING btree (idle_at);


--
-- Name: ladders_ended; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ladders_ended ON public.ladders USING btree (ended_ms) WHERE (ended_ms IS NOT NULL);


--
-- Name: ladders_open; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ladders_open ON public.ladders USING btree (open_for) WHERE (open_for IS NOT NULL);


--
-- Name: matches_due; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX matches_due ON public.matches USING btree (check_at) WHERE (check_at IS NOT NULL);


--
-- Name: matches_ended; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX matches_ended ON public.matches USING btree (ended_ms) WHERE (ended_ms IS NOT NULL);


--
-- Name: matches_in_ladder; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX matches_in_ladder ON public.matches USING btree (ladder_id, ladder_slot) WHERE (ladder_id IS NOT NULL);


--
-- Name: matches_listed; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX matches_listed ON public.matches USING btree (private, status, id);


--
-- Name: matches_queued; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX matches_queued ON public.matches USING btree (queue) WHERE (queue IS NOT NULL);


--
-- Name: requests_by_age; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX requests_by_age ON public.requests USING btree (created_ms);


--
-- Name: seats_by_player; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX seats_by_player ON public.seats USING btree (player, status, match_id, joined);


--
-- Name: tokens_by_player; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX tokens_by_player ON public.tokens USING btree (player);


--
-- Name: tokens_revoked; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX tokens_revoked ON public.tokens USING btree (revoked_at) WHERE (revoked_at IS NOT NULL);


--
-- PostgreSQL database dump complete
--


